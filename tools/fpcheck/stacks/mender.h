/*
 * Puts back the callers that the plain walk, from one frame record to the next, leaves out. Where
 * a function has no record, its layout says where in the sample the return address is. The walk
 * joins the kernel's chain again as soon as the frame register holds one of that chain's links.
 */
#pragma once

#include "sampled/task.h"
#include "stacks/sample.h"

enum gap {
	GAP_NONE,
	GAP_SHORT_STACK, /* the sample holds too little of the stack */
	GAP_NO_LAYOUT,   /* nothing says where the return address is, or none was there */
};

struct mended_frame {
	struct spot spot;
	uint64_t address; /* the sampled instruction, or a return address */
	bool is_mended;
	bool lacks_caller;
};

/* Starts zeroed, and keeps its memory for the next sample. The owner frees `frames.items`. */
struct mending {
	ARRAY_OF(struct mended_frame) frames; /* innermost first */
	struct site
		*skipper; /* the innermost function whose caller the plain walk lacks, or NULL */
	enum skip_cause cause;
	enum gap gap;      /* why a caller is still missing */
	bool is_unchecked; /* nothing says whether the sampled function has a frame record */
};

void mend_sample(struct mending *mending, struct tasks *tasks, const struct sample *sample);
