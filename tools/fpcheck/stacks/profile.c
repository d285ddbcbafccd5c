#include "stacks/profile.h"

#include <stdlib.h>

#include "sampled/jvm.h"

void profile_map(struct profile *profile, const struct mapping *mapping)
{
	if (tasks_map(&profile->tasks, mapping) && jvm_lacks_frame_pointers((pid_t)mapping->pid))
		ARRAY_PUSH(&profile->jvms_without_frames, mapping->pid);
}

/* From the first address outside any code, the kernel was following data. */
static void read_chain(struct profile *profile, const struct task *task,
		       const struct sample *sample)
{
	profile->frames.count = 0;
	for (size_t i = 0; i < sample->chain_length; i++) {
		const struct spot spot =
			(i ? tasks_call_spot : tasks_spot)(&profile->tasks, task, sample->chain[i]);

		if (!spot.site)
			break;
		ARRAY_PUSH(&profile->frames, (struct stack_frame){ .site = spot.site });
	}
}

static struct site *kernel_site(struct profile *profile)
{
	struct modules *modules = &profile->tasks.modules;

	if (!profile->kernel)
		profile->kernel =
			modules_spot(modules,
				     modules_find(modules, &(struct mapping){ .path = "[kernel]" }),
				     0, 0)
				.site;
	return profile->kernel;
}

static void count_mending(struct profile *profile)
{
	const struct mending *mending = &profile->mending;

	if (mending->skipper) {
		mending->skipper->skips[mending->cause]++;
		profile->skipped++;
	}
	profile->unmended += mending->gap != GAP_NONE;
	profile->short_stacks += mending->gap == GAP_SHORT_STACK;
	profile->unchecked += mending->is_unchecked;
}

static void keep_mended_stack(struct profile *profile, const struct task *task,
			      const struct sample *sample)
{
	const struct mending *mending = &profile->mending;

	profile->frames.count = 0;
	if (sample->is_in_kernel)
		ARRAY_PUSH(&profile->frames, (struct stack_frame){ .site = kernel_site(profile) });
	for (size_t i = 0; i < mending->frames.count; i++) {
		const struct mended_frame *frame = &mending->frames.items[i];

		ARRAY_PUSH(&profile->frames,
			   (struct stack_frame){ frame->spot.site, frame->is_mended,
						 frame->lacks_caller });
	}
	stacks_add(&profile->mended, task->command, &profile->frames, 1);
}

static void judge_walk(struct profile *profile, const struct stack *walk)
{
	const size_t depth = walk->frames.count;

	if (stack_is_complete(walk))
		profile->complete += walk->samples;
	else if (depth == 0)
		profile->unmapped += walk->samples;
	else if (depth >= profile->deepest_stack)
		profile->too_deep += walk->samples;
	else
		walk->frames.items[depth - 1].site->breaks += walk->samples;
}

static void count_walk(struct profile *profile, const struct task *task)
{
	for (size_t i = 0; i < profile->frames.count; i++) {
		if (profile->frames.items[i].site->is_jit) {
			stacks_add(&profile->jit_walks, task->command, &profile->frames, 1);
			return;
		}
	}
	judge_walk(profile, &(struct stack){ .frames = profile->frames, .samples = 1 });
}

void profile_sample(struct profile *profile, const struct sample *sample)
{
	const struct task *task = tasks_get(&profile->tasks, sample->pid);

	read_chain(profile, task, sample);
	if (sample->is_in_kernel && profile->frames.count == 0) {
		profile->without_user_stack++;
		return;
	}
	profile->samples++;
	profile->in_kernel += sample->is_in_kernel;
	count_walk(profile, task);
	mend_sample(&profile->mending, &profile->tasks, sample);
	count_mending(profile);
	if (profile->keeps_stacks)
		keep_mended_stack(profile, task, sample);
}

void profile_finish(struct profile *profile)
{
	if (modules_name_jit_code(&profile->tasks.modules)) {
		stacks_merge(&profile->jit_walks);
		stacks_merge(&profile->mended);
	}
	for (size_t i = 0; i < profile->jit_walks.all.count; i++)
		judge_walk(profile, profile->jit_walks.all.items[i]);
}

double profile_share(const struct profile *profile, size_t samples)
{
	return 100.0 * (double)samples / (double)profile->samples;
}

void profile_clear(struct profile *profile)
{
	free(profile->jvms_without_frames.items);
	free(profile->mending.frames.items);
	free(profile->frames.items);
	stacks_clear(&profile->jit_walks);
	stacks_clear(&profile->mended);
	tasks_clear(&profile->tasks);
}
