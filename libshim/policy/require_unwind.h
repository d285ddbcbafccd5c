/* Turns the proof of a file's unwind tables into counts and problems. */
#pragma once

#include "policy/problem.h"
#include "unwind/proof/conclusion.h"
#include "verify/verify.h"

/* A function that is listed and is no problem. */
struct remark {
	struct problem_site site;
	enum standing standing;
	enum doubt doubt;
};

struct unwind_summary {
	bool is_wanted; /* the tables are checked in place of the frames */
	bool has_go;
	size_t counts[STANDING_COUNT];
	ARRAY_OF(struct remark)
	remarks; /* the undecided; with `list_all`, all that have no problem of their own */
};

/* The image's `arch` must not be ARCH_OTHER. Fails only if the file is damaged. */
bool require_unwind(const struct image *image, struct verify_options options,
		    struct unwind_summary *summary, struct problems *problems, struct error *error);

/* Adds a problem of that kind for each entry that is wrong, or one for all that share a habit. */
void add_wrong_rows(const struct program *program, const struct conclusions *conclusions,
		    enum problem_kind kind, struct problems *problems);

size_t unwind_summary_total(const size_t *counts);
struct unwind_summary unwind_summary_copy(const struct unwind_summary *summary);
void unwind_summary_clear(struct unwind_summary *summary);
