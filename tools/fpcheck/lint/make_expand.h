/* Make's $(...), as far as one file tells. */
#pragma once

#include "lint/variables.h"

/* The caller frees the result. A flag that a function removes or looks for is not in it. */
NEVER_NULL char *make_expand(struct build_file *file, const struct scope *scope, const char *text);

/* The first of the `wanted` characters outside any $(...); else the end of the text. */
const char *make_find(const char *text, const char *wanted);
