/* Code that cannot have a frame, because of who makes it or how it is entered. */
#pragma once

#include "verify/walk.h"

/* Why the function needs no analysis, or REASON_NONE. */
enum reason exempt_by_kind(const struct program *program, const struct function *function);

/* The exemption that covers the fault which the walk found, or REASON_NONE. */
enum reason exempt_by_fault(struct walk *walk);
