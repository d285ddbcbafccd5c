/* Finds the files below the working directory that may be new programs or libraries. */
#pragma once

#include <time.h>

#include "base/strlist.h"

/*
 * Adds their relative paths in sorted order, if their status changed at or after `since`. Returns
 * false if it stopped because there are more than `limit` entries.
 */
bool walk_for_programs(struct timespec since, size_t limit, struct strlist *paths);

bool time_is_before(struct timespec a, struct timespec b);
