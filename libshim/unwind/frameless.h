/*
 * The states of a function that is a violation, for when unwind rows do not serve, as in musl. The
 * verifier stops at its first fault; this goes on, with the frame register as one like any other.
 */
#pragma once

#include "verify/walk.h"

/* Its states must be read with this in place of the program's decoder. */
struct decoder frameless_decoder(const struct program *program);

/* Adds the steps that can be reached from the function's entry. */
void frameless_trace(const struct program *program, const struct function *function,
		     struct trace *trace);
