/* Finds the files below the working directory that may be programs or libraries. */
#pragma once

#include <time.h>

#include "base/strlist.h"
#include "look/seen_files.h"

struct walk_request {
	size_t limit;          /* of entries */
	struct timespec since; /* it passes over files whose status is older */
	struct seen_files *seen;
};

/*
 * Adds the relative paths of those that are not yet seen, in sorted order. Returns false if it
 * stopped at the limit.
 */
bool walk_for_programs(const struct walk_request *request, struct strlist *paths);
