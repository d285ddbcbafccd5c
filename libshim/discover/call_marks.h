/* The set of addresses in a program's code that calls lead to. */
#pragma once

#include "verify/program.h"

/* Starts with `program` set and the rest zeroed. */
struct call_marks {
	const struct program *program;
	uint64_t *bits;             /* one for each byte of code; NULL until they are needed */
	ARRAY_OF(uint64_t) waiting; /* each bit is a cache miss, and in a batch those overlap */
};

/* Targets at which no instruction can start are left out. */
void call_marks_add(struct call_marks *marks, const uint64_t *targets, size_t count);

/* The first marked address from `start` on, or `limit`. They are in one range of code. */
uint64_t call_marks_next(struct call_marks *marks, uint64_t start, uint64_t limit);

void call_marks_clear(struct call_marks *marks);
