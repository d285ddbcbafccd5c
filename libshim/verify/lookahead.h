/* Looks ahead, up to the first call or return, to see whether code expects a given state. */
#pragma once

#include "verify/walk.h"

/* From worst to best. */
enum rank {
	RANK_MISFITS,  /* no compiler's code would do this: it returns with its frame up, say */
	RANK_UNPROVEN, /* it would be a violation, if the state were more than a guess */
	RANK_VIOLATES,
	RANK_UNLIKELY, /* it jumps to the start of a function with its frame up */
	RANK_UNDECIDED,
	RANK_FITS,
};

/* Starts on the walk's function, with no path followed yet. */
void lookahead_reset(struct walk *walk);

enum rank lookahead_rank(struct walk *walk, uint32_t offset, const struct state *state);
