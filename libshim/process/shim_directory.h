/*
 * The directories that fpenv makes below the user's cache, as the wrapper reads them.
 *
 * - The shims: a link to fpcc for each tool on PATH.
 * - The variables: a link for each of our variables, whose text is the value.
 *
 * Both go on the PATH of a program that the hook cannot reach. Sandboxes tend to keep that
 * variable.
 *
 * Build directories of release 0.1.0 may also name a mirror of a compiler's directory. There, each
 * tool is a link to fpcc.
 */
#pragma once

#include <stdbool.h>

#include "base/memory.h"
#include "base/strlist.h"
#include "hook/state.h"

#define MIRROR_PREFIX "fpcc-mirror-"

/* Set along with the variables; where it is missing, they were cleared. */
#define VARIABLES_MARK "FPCC_VARIABLES"

/* In a mirror: a link to the directory that it mirrors. */
#define MIRROR_SOURCE ".fpcc-source"

bool shim_directory_is(const char *directory, const char *prefix);

/* The directory for HOOK_SHIMS or HOOK_VARIABLES of an fpenv above, or NULL. The caller frees it.
 */
char *shim_directory_of_build(enum hook_field field);

/* PATH without fpenv's directories, or with those of `state` first. The caller frees it. */
NEVER_NULL char *shim_directory_path_without(void);
NEVER_NULL char *shim_directory_path_with(const char *state);

/* The program that `path` stands for if it is in a mirror, or NULL. The caller frees it. */
char *shim_directory_original(const char *path);

/* Item for item, the variables that fpenv has set and a sandbox has cleared, and their values. */
void shim_directory_lost_variables(struct strlist *names, struct strlist *values);
