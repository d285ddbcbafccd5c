/*
 * The states in which each instruction of a function has been followed. States are compared
 * exactly. So that loops end, a state is first widened: what differs between visits is forgotten.
 */
#pragma once

#include "base/memory.h"
#include "verify/state.h"

struct visit {
	struct state state;
	uint32_t earlier; /* the visit before it to the same instruction, or 0 */
};

/* Starts zeroed, and keeps its memory from one function to the next. */
struct visits {
	ARRAY_OF(uint8_t) bytes;    /* for each byte of the function, whether a path went over it */
	ARRAY_OF(uint32_t) latest;  /* for each byte that starts an instruction, its latest visit */
	ARRAY_OF(struct visit) all; /* from 1. Instructions in a row share one where they can */
};

enum arrival {
	ARRIVAL_NEW,
	ARRIVAL_KNOWN,    /* an earlier visit has shown all that this one could */
	ARRIVAL_TOO_MANY, /* the instruction has had as many states as it may */
};

void visits_reset(struct visits *visits, size_t size);
void visits_clear(struct visits *visits);

/* Records the visit if it is new. It may widen `state`. */
enum arrival visits_arrive(struct visits *visits, uint32_t offset, struct state *state);

/* The latest state of the instruction, or NULL. */
const struct state *visits_latest(const struct visits *visits, uint32_t offset);

/* What the frame register has held there: a mask of 1 << enum frame. */
unsigned visits_frames(const struct visits *visits, uint32_t offset);

/* Keeps the state of a call that seems not to return, for as long as nothing else arrives. */
void visits_set_cut_short(struct visits *visits, uint32_t offset, const struct state *state);
const struct state *visits_cut_short(const struct visits *visits, uint32_t offset);

/* Notes that these bytes are accounted for, as instructions or as data. */
void visits_cover(struct visits *visits, uint64_t start, uint64_t end);

/* The first byte from `offset` on that is not covered. It may be past the end. */
size_t visits_next_uncovered(const struct visits *visits, size_t offset);
