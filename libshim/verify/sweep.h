/* Reads code in a straight line, with no state, where flow cannot say what is code. */
#pragma once

#include "verify/program.h"

struct sweep {
	uint64_t end; /* of the function that starts here; or of what was read, if it is none */
	bool is_code;
	bool runs_on; /* it reaches the limit, and may go on from there */
};

/* Looks for the end of a function of unknown size. */
struct sweep sweep_function(const struct program *program, uint64_t start, uint64_t limit);

/* Whether the next few instructions, up to a call or a jump, are believable. */
bool sweep_looks_like_code(const struct program *program, uint64_t start, uint64_t limit);

/* Calls `visit` with the target of each direct call in the function. */
void sweep_calls(const struct program *program, const struct function *function,
		 void (*visit)(void *context, uint64_t target), void *context);
