/* The result of checking one file, and the forms in which it is written. */
#pragma once

#include <stdio.h>

#include "verify/verify.h"

enum status {
	STATUS_PASS,
	STATUS_FAIL,
	STATUS_UNVERIFIED,
	STATUS_ERROR,
	STATUS_COUNT,
};

/* Borrows everything. */
struct checked_file {
	const char *path;
	enum status status;
	const char *cause;         /* of STATUS_UNVERIFIED or STATUS_ERROR */
	const struct image *image; /* NULL if it could not be read as ELF */
	struct verification verification;
};

const char *status_name(enum status status);

/* One element of the `files` array. */
void findings_write_json(FILE *out, const struct checked_file *file);

/* A summary line, then the findings: no more than `most` of them. */
void findings_write_text(FILE *out, const struct checked_file *file, size_t most);

/* `name+0x1c`, or the address where there is no name. */
void findings_write_place(FILE *out, const struct image *image, const char *name, uint64_t start,
			  uint64_t at);
