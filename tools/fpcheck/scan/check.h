/* Checks one file as a profiler meets it: every violation that is not exempted fails it. */
#pragma once

#include "config/config.h"
#include "map.h"
#include "report/findings.h"

struct check_input;

struct checker {
	const struct config *config;
	struct verify_options options;
	/* Called for the file, or for each member of an archive. `file` lasts until it returns. */
	void (*report)(void *context, const struct checked_file *file);
	/* Or NULL. It takes the binaries that contents hold, which are then not checked. */
	void (*divert)(void *context, const struct check_input *input);
	void *context;
	struct map accepted_code; /* from the identity of a link's output to the log that has it */
	bool identifies;          /* files get a `sha256` and a `build_id` */
	bool proves_unwind;       /* in place of the frames */
	bool requires_symbols;
	bool requires_sframe;
	bool follows_libraries;
};

/* A file that is already in memory, which must be writable. */
struct check_input {
	const char *name;      /* for reports */
	const char *place;     /* for `output` exemptions */
	const char *disk_path; /* for a thin archive's members; NULL forbids opening them */
	struct bytes bytes;
	bool is_on_disk; /* at `place`, so that a separate debug file can be looked for */
};

void check_bytes(const struct checker *checker, struct check_input input);

/* Reports the file if its first bytes show that it is never judged; else returns false. */
bool check_header(const struct checker *checker, const char *name, struct bytes head);

void check_path(const struct checker *checker, const char *path);

/* Judges a checked file again, once its functions have names that exemptions may match. */
void check_with_names(const struct checker *checker, const char *place,
		      const struct aliases *aliases, struct checked_file *file);

/* Frees the results in it. */
void check_clear(struct checked_file *file);

/* Why an image that could be read has no verdicts, or NULL if it can be verified. */
const char *check_obstacle(const struct image *image);
