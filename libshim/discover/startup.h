/* The functions that the dynamic loader and the C runtime call: entry point and constructors. */
#pragma once

#include "discover/program.h"

struct startup_function {
	uint64_t address;
	uint32_t flags; /* enum function_flag */
};

struct startup_list {
	ARRAY_OF(struct startup_function) functions;
};

/* The caller frees `functions.items`. */
struct startup_list startup_find(const struct program *program);
