/* Directories of symbolic links below the user's cache. Another fpenv may be making the same. */
#pragma once

#include "base/error.h"

/* Makes the directory whose name is `prefix` and a hash of `key`. Caller frees; NULL on failure. */
char *links_directory(const char *prefix, const char *key, struct error *error);

bool links_add(const char *directory, const char *name, const char *target, struct error *error);

/* For a link that only saves work the next time, so that a failure does not matter. */
void links_replace(const char *path, const char *text);
