/* The kinds of build files, each with its reader. */
#pragma once

#include "lint/build_file.h"

struct file_kind {
	const char *name;
	const char *const *names; /* globs; in any case, but for search_check() */
	void (*check)(struct build_file *file);
	const char *directory; /* in which it must lie, or NULL */
};

/* Ends with a zeroed one. */
extern const struct file_kind file_kinds[];

/* NULL for any other file. */
const struct file_kind *file_kind_of(const char *path);

/* Leaves the findings in `file`, and an error if they may be incomplete. */
void file_kind_check(const struct file_kind *kind, struct build_file *file, struct bytes bytes);
