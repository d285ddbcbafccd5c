/* File names. The caller frees every `char *` that is returned. */
#pragma once

#include <stdbool.h>

#include "base/memory.h"

/* What follows the last slash. */
NEVER_NULL const char *path_base(const char *path);

/* What precedes it: "." without a slash, and "/" for the root. */
NEVER_NULL char *path_directory(const char *path);

NEVER_NULL char *path_join(const char *directory, const char *name);

/* `path` as seen from the absolute `directory`, without "." and "..". Reads no file. */
NEVER_NULL char *path_absolute(const char *directory, const char *path);

/* With symbolic links resolved, or a plain copy if the file does not exist. */
NEVER_NULL char *path_resolve(const char *path);

/* The text of a symbolic link, or NULL. */
char *path_read_link(const char *path);
char *path_read_link_at(int directory, const char *path);

/* "/" if the working directory was removed. */
NEVER_NULL char *path_working_directory(void);

/* Whether `path` is `directory` or lies below it, by their spelling. */
bool path_is_within(const char *path, const char *directory);
