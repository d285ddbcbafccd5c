/* The analysis of one function once more, with the path that leads to its verdict. */
#pragma once

#include "verify/state.h"
#include "verify/verify.h"

struct explained_step {
	uint64_t address;
	struct bytes bytes;
	struct instruction instruction;
	uint64_t target;    /* of a direct branch, jump or call */
	const char *callee; /* empty if there is none, or it has no name */
	struct state before;
};

struct explanation {
	struct finding finding;
	/*
	 * For a violation or an unknown, from the start of the path to the instruction at fault;
	 * for a function with a frame, up to where that is complete. The owner frees `items`.
	 */
	ARRAY_OF(struct explained_step) steps;
};

struct explanation explain_function(const struct verifier *verifier,
				    const struct function *function);
