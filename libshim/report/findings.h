/* The result of checking one file, and the forms in which it is written. */
#pragma once

#include <stdio.h>

#include "base/strlist.h"
#include "elf/source_lines.h"
#include "policy/assess.h"
#include "policy/require_unwind.h"
#include "policy/requirements.h"
#include "report/json_writer.h"

/* What one exemption accepted in a file. */
struct exempted {
	const char *name; /* the exemption's own string */
	size_t functions;
	size_t problems;
};

/* Borrows everything. */
struct checked_file {
	const char *path;
	enum status status;
	const char *cause;         /* of STATUS_UNVERIFIED or STATUS_ERROR */
	const struct image *image; /* NULL if it could not be read as ELF */
	const char *sha256;        /* in hexadecimal, or NULL */
	const char *build_id;      /* the same */
	struct verification verification;
	ARRAY_OF(struct exempted) exempted;
	const char *build_log;   /* that has its code, or NULL */
	size_t accepted_by_link; /* violations that count as exempt, because a build log has them */
	struct problems problems;
	struct sframe_summary sframe;
	struct unwind_summary unwind;
	const char *member;              /* its path in a directory or archive, or NULL */
	const struct strlist *libraries; /* the paths of those that it loads, or NULL */
	const bool *in_baseline;         /* for each finding; NULL without a baseline */
	size_t baseline_count;           /* violations and problems that the baseline accepts */
};

static inline bool finding_in_baseline(const struct checked_file *file, size_t index)
{
	return file->in_baseline && file->in_baseline[index];
}

/* The member `counts`, by verdict. */
void findings_put_counts(struct json_writer *json, const size_t *counts);

/* One element of the `files` array. */
void findings_write_json(struct json_writer *json, const struct checked_file *file);

/* A summary line, then the findings: no more than `most` of them. */
void findings_write_text(FILE *out, const struct checked_file *file, size_t most);

/* The findings and problems alone. What a baseline accepts is shown only if `most` is SIZE_MAX. */
void findings_write_details(FILE *out, const struct checked_file *file, size_t most);

/* Each problem on a line that starts with `indent`, but no more than `most` functions. */
void findings_write_problems(FILE *out, const struct problems *problems, const char *indent,
			     size_t most);

/* `name+0x1c`, or the address where there is no name. */
void findings_write_place(FILE *out, const struct image *image, const char *name, uint64_t start,
			  uint64_t at);

/* `file.c:12` on a line of its own, unless that is what was last `shown`. */
void findings_write_source_line(FILE *out, struct source_lines *lines, uint64_t address,
				struct source_line *shown);
