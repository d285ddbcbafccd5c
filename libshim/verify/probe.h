/* Looks a short way ahead to see whether code expects a given state. It changes nothing. */
#pragma once

#include "verify/walk.h"

/* From worst to best. */
enum rank {
	RANK_MISFITS, /* no compiler's code would do this: it returns with its frame up, say */
	RANK_VIOLATES,
	RANK_DOUBTFUL, /* it jumps to the start of a function with its frame up */
	RANK_UNDECIDED,
	RANK_FITS,
};

enum rank probe_rank(const struct walk *walk, uint32_t offset, const struct state *state);

/* Whether the code at `offset`, after a call made in `state`, is not that call's continuation. */
bool probe_doubts_return(const struct walk *walk, uint32_t offset, const struct state *state);
