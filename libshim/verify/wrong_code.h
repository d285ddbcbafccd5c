/*
 * Finds assembly that is right in a function without a frame, and wrong in one with a frame. It
 * takes each prologue for a compiler's; whether that is so is for the function's origin to say.
 */
#pragma once

#include "discover/program.h"
#include "verify/verdict.h"

/* Sets the finding's `harm`. If there is any, the finding becomes a violation at its cause. */
void wrong_code_find(const struct program *program, const struct function *function,
		     struct finding *finding);

/* For people, such as "assembly returns past the compiler's epilogue". */
const char *harm_text(enum harm harm);
