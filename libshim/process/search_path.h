/* The directories in which programs are looked for. */
#pragma once

#include "base/memory.h"

/* $PATH, or what stands for it when it is not set. */
NEVER_NULL const char *search_path_text(void);

/* The file that a shell would run for `name`, which may be a path; or NULL. The caller frees it. */
char *search_path_find(const char *name);
