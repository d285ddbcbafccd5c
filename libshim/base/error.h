/*
 * How the library fails: a function returns false and leaves a message that names the cause.
 * The message may quote untrusted text, so the program escapes it when printing.
 */
#pragma once

#include <stdbool.h>

#include "base/memory.h"

struct error {
	char *message;
};

/* Replaces the message. The arguments may include the old one. */
PRINTF_LIKE(2, 3) void error_set(struct error *error, const char *format, ...);

/* For `return FAIL(error, "...")`; a macro, so that analysers see the false. */
#define FAIL(error, ...) (error_set(error, __VA_ARGS__), false)

void error_clear(struct error *error);
