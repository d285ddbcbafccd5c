/*
 * The state of code that no path reaches: switch cases, landing pads and cold parts. Indirect
 * jumps and the unwind tables suggest states, and the code itself chooses among them.
 */
#pragma once

#include "verify/walk.h"

struct hint {
	struct state state;
	bool is_unproven; /* the only jump that could lead there would break the rule */
};

/* Whether the code at `offset` starts as a function does, and then breaks the rule. */
bool hints_is_frameless_function(struct walk *walk, uint32_t offset);

struct hint hints_choose(struct walk *walk, uint32_t offset);
