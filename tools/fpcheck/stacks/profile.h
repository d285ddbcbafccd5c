/* Adds up samples: as the plain walk sees them, and mended. */
#pragma once

#include "sampled/kernel_names.h"
#include "stacks/bottom.h"
#include "stacks/mender.h"
#include "stacks/stacks.h"

/* Broken stacks that would be whole if all these modules had frames, as far as can be seen. */
struct breakage {
	size_t samples;
	size_t count;
	const struct module *modules[];
};

/* Starts zeroed, but for the first three and what their parts ask for. Counts are of samples. */
struct profile {
	size_t deepest_stack; /* where the kernel cuts stacks off */
	bool keeps_stacks;    /* fills `mended` */
	bool keeps_kernel_frames;
	struct tasks tasks;
	struct mender mender;
	size_t samples;

	/* Of the plain walk. With the sites' breaks, these three add up to `samples`. */
	size_t complete;
	size_t too_deep;
	size_t unmapped; /* taken in code of which no mapping is known */

	size_t skipped; /* the plain walk leaves out a caller; the sum of the sites' skips */
	size_t gaps[GAP_MARKED + 1]; /* the same samples, by why a caller is still missing */
	size_t inferred;             /* those without a gap that were mended from the code alone */
	size_t unchecked;

	size_t in_kernel;
	size_t without_user_stack; /* in the kernel's own work; not in `samples` */
	size_t lost;               /* records of any kind */

	struct stacks jit_walks; /* plain walks that are judged once JIT code has names */
	struct stacks mended;
	ARRAY_OF(struct breakage *) breakages;
	ARRAY_OF(uint32_t) jvms_without_frames;

	struct hash_table breakages_by_modules;
	struct kernel_names kernel_names;
	struct hash_table kernel_points;
	struct walked_points walk;
	struct stack_frames frames;
	struct addresses culprits;
};

void profile_map(struct profile *profile, const struct mapping *mapping);

/* Reads the names and mappings of a process that was running already. On failure, errno is set. */
bool profile_adopt(struct profile *profile, pid_t pid);

void profile_sample(struct profile *profile, const struct sample *sample);

/* After the last sample: names JIT code, and judges the stacks that pass through it. */
void profile_finish(struct profile *profile);

/* In percent. There must be samples. */
double profile_share(const struct profile *profile, size_t samples);

/* Of all samples, the percentage that has no user stack. */
double profile_kernel_only_share(const struct profile *profile);

static inline const struct modules *profile_modules(const struct profile *profile)
{
	return &profile->tasks.points.modules;
}

void profile_clear(struct profile *profile);
