/*
 * Puts back the callers that the plain walk, from one frame record to the next, leaves out. Where
 * a function has no record, its layout says where in the sample the return address is. The walk
 * joins the kernel's chain again as soon as the frame register holds one of that chain's links.
 * Where the sample does not have the address, the caller may be inferred from the code.
 */
#pragma once

#include "stacks/inference.h"
#include "stacks/sample.h"

/* The name of a frame that stands for callers which cannot be named. */
#define UNNAMED_CALLER "[caller]"

enum gap {
	GAP_NONE,
	GAP_SHORT_STACK, /* the sample holds too little of the stack */
	GAP_NO_LAYOUT,   /* nothing says where the return address is, or none was there */
	GAP_MARKED,      /* with UNNAMED_CALLER */
};

struct mended_frame {
	struct point *point;
	uint64_t address; /* the sampled instruction, or a return address; 0 if it is inferred */
	bool is_mended;
	bool lacks_caller;
	bool breaks_walk; /* it has overwritten the frame register */
};

/* What became of one sample. */
struct mending {
	ARRAY_OF(struct mended_frame) frames; /* innermost first */
	struct site *skipper; /* the innermost whose caller the plain walk lacks, or NULL */
	enum skip_cause cause;
	enum gap gap;      /* why a caller is still missing */
	bool is_inferred;  /* a frame was named from the code alone */
	bool is_unchecked; /* nothing says whether the sampled function has a frame record */
	bool has_bottom;   /* see bottom.h */
	bool walk_lacks_only_starter; /* it has the function that a starter has called */
};

/* Starts zeroed, but for the first. */
struct mender {
	bool infers;
	struct mending mending; /* of the latest sample */
	struct addresses links;
	struct inferences inferences;
	struct point *unnamed;
};

void mender_mend(struct mender *mender, struct tasks *tasks, const struct sample *sample);
void mender_clear(struct mender *mender);
