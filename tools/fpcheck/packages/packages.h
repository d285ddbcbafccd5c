/* Which of a root's packages a file belongs to. */
#pragma once

#include "packages/listing.h"

/*
 * Reads the root's databases. With `wanted`, only files of those base names are sure to be found
 * later, which is much quicker. packages_free() frees the result.
 */
NEVER_NULL struct listing *packages_open(struct tree *root, const struct strlist *wanted);
void packages_free(struct listing *listing);

/* The first listing of `path`, which has no link in it; or NULL. */
const struct listed_file *packages_find(struct listing *listing, const char *path);
