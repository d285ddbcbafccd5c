/* Adds up samples: as the plain walk sees them, and mended. */
#pragma once

#include "stacks/mender.h"
#include "stacks/stacks.h"

/* Starts zeroed, but for the first two and what `tasks` asks for. All counts are of samples. */
struct profile {
	size_t deepest_stack; /* where the kernel cuts stacks off */
	bool keeps_stacks;    /* fills `mended` */
	struct tasks tasks;
	size_t samples;

	/* Of the plain walk. With the sites' breaks, these three add up to `samples`. */
	size_t complete;
	size_t too_deep;
	size_t unmapped; /* taken in code of which no mapping is known */

	size_t skipped; /* the plain walk leaves out a caller; the sum of the sites' skips */
	size_t unmended;
	size_t short_stacks; /* those of the unmended that more of the stack might have mended */
	size_t unchecked;

	size_t in_kernel;
	size_t without_user_stack; /* in the kernel, as a process starts or ends; not in `samples`
				    */
	size_t lost;               /* records of any kind */

	struct stacks
		jit_walks; /* plain walks that can be judged only with the names of JIT code */
	struct stacks mended;
	ARRAY_OF(uint32_t) jvms_without_frames;

	struct site *kernel;
	struct mending mending;
	struct stack_frames frames;
};

void profile_map(struct profile *profile, const struct mapping *mapping);
void profile_sample(struct profile *profile, const struct sample *sample);

/* After the last sample: names JIT code, merges stacks that then are the same, and judges all. */
void profile_finish(struct profile *profile);

/* In percent. There must be samples. */
double profile_share(const struct profile *profile, size_t samples);

void profile_clear(struct profile *profile);
