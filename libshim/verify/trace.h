/* A record of the instructions that the analysis went through, to explain a verdict. */
#pragma once

#include "base/memory.h"
#include "verify/state.h"

#define TRACE_NO_STEP UINT32_MAX

struct trace_step {
	uint32_t offset;
	uint32_t previous; /* TRACE_NO_STEP at the start of a path */
	struct state before;
};

struct trace {
	ARRAY_OF(struct trace_step) steps;
	uint32_t last; /* the step at which the verdict fell, or TRACE_NO_STEP */
};
