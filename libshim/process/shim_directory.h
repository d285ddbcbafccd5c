/*
 * The directories that fpenv makes below the user's cache, as the wrapper reads them.
 *
 * - The shims: a link to fpcc for each tool on PATH. It goes first on PATH.
 * - The variables: a link for each of our variables, whose text is the value. It also goes on
 *   PATH, because sandboxes that clear the environment tend to keep that.
 * - A mirror of the directory of a compiler that was named by its path. There, each tool is a link
 *   to fpcc, and each other file is a link to the original.
 */
#pragma once

#include <stdbool.h>

#include "base/strlist.h"

#define SHIMS_PREFIX "fpcc-shims-"
#define MIRROR_PREFIX "fpcc-mirror-"
#define VARIABLES_PREFIX "fpcc-variables-"

/* Set along with the variables; where it is missing, they were cleared. */
#define VARIABLES_MARK "FPCC_VARIABLES"

/* In a mirror: a link to the directory that it mirrors. */
#define MIRROR_SOURCE ".fpcc-source"

bool shim_directory_is(const char *directory, const char *prefix);

/* The first directory of that kind on PATH, or NULL. The caller frees it. */
char *shim_directory_on_path(const char *prefix);

/* The program that `path` stands for if it is in a mirror, or NULL. The caller frees it. */
char *shim_directory_original(const char *path);

/* Item for item, the variables that fpenv has set and a sandbox has cleared, and their values. */
void shim_directory_lost_variables(struct strlist *names, struct strlist *values);
