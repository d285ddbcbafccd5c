/* Strings. The caller frees every `char *` that is returned. */
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/memory.h"

bool text_equal(const char *a, const char *b);
bool text_starts_with(const char *text, const char *prefix);
bool text_ends_with(const char *text, const char *suffix);

/* What follows `prefix` in `text`, or NULL if `text` does not start with it. */
const char *text_after(const char *text, const char *prefix);

NEVER_NULL char *text_copy(const char *text);
NEVER_NULL char *text_copy_bytes(const char *bytes, size_t length);
NEVER_NULL PRINTF_LIKE(1, 2) char *text_format(const char *format, ...);
NEVER_NULL PRINTF_LIKE(1, 0) char *text_vformat(const char *format, va_list arguments);

/* From the environment; empty if it is not set. */
NEVER_NULL const char *text_of_variable(const char *name);

/* Frees the string in `slot` and stores `text`, which may be NULL, there. */
void text_replace(char **slot, char *text);

/* Whether `text` matches one of the globs, in a list that ends in NULL. `*` crosses slashes. */
bool text_matches_any(const char *text, const char *const *globs);

/* FNV-1a, for tables and cache keys; not for secrets. */
uint64_t text_hash(const char *text);

/* A list of strings that ends in NULL, for a table's row or an argument. */
#define TEXTS(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* Whether `text` is in such a list. */
bool text_is_any(const char *text, const char *const *texts);
