/* Reads code in a straight line, with no state, to find where functions end and what they call. */
#pragma once

#include "decode/scan.h"
#include "discover/program.h"

/* Starts with `program` set and the rest zeroed. It keeps what it has read, for the next sweep. */
struct sweeper {
	const struct program *program;
	struct scan scan;
	size_t next_event;
	uint64_t limit;
	uint64_t end_of_code;
	ARRAY_OF(uint64_t) calls; /* the targets in believable code, until the caller empties it */
};

struct sweep {
	uint64_t end; /* of the function that starts here; or of what was read, if it is none */
	bool is_code;
	bool runs_on;   /* it reaches the limit, and may go on from there */
	unsigned kinds; /* of its events */
};

/*
 * Looks for the end of a function of unknown size. The next function starts at `limit` at the
 * latest, and code goes on up to `end_of_code`.
 */
struct sweep sweep_function(struct sweeper *sweeper, uint64_t start, uint64_t limit,
			    uint64_t end_of_code);

/* The first address from `start` on that is not the filler between two functions. */
uint64_t sweep_skip_filler(const struct program *program, uint64_t start, uint64_t limit);

void sweeper_clear(struct sweeper *sweeper);
