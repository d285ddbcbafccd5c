#include "stacks/profile.h"

#include <stdlib.h>

#include "base/sorted.h"
#include "sampled/jvm.h"
#include "sampled/proc.h"
#include "sampled/proc_maps.h"

void profile_map(struct profile *profile, const struct mapping *mapping)
{
	if (tasks_map(&profile->tasks, mapping) && !profile_modules(profile)->binaries &&
	    jvm_lacks_frame_pointers((pid_t)mapping->pid))
		ARRAY_PUSH(&profile->jvms_without_frames, mapping->pid);
}

bool profile_adopt(struct profile *profile, pid_t pid)
{
	AUTO(proc_maps_clear) struct proc_maps maps = { 0 };
	const struct ids threads = proc_threads(pid);

	/* The first thread comes first. */
	for (size_t i = 0; i < threads.count; i++) {
		AUTO_FREE char *name = proc_read("%d/task/%d/comm", pid, threads.items[i]);

		if (!name)
			continue;
		name[strcspn(name, "\n")] = '\0';
		if (i == 0)
			tasks_exec(&profile->tasks, (uint32_t)pid, name);
		tasks_name_thread(&profile->tasks, (uint32_t)pid, (uint32_t)threads.items[i], name);
	}
	free(threads.items);
	tasks_get(&profile->tasks, (uint32_t)pid)->is_known = true;
	if (!proc_maps_read(&maps, pid))
		return false;
	for (size_t i = 0; i < maps.mappings.count; i++)
		profile_map(profile, &maps.mappings.items[i]);
	return true;
}

/* From the first address outside any code, the kernel was following data. */
static void read_chain(struct profile *profile, const struct task *task, struct chain chain)
{
	profile->walk.count = 0;
	for (size_t i = 0; i < chain.count; i++) {
		struct point *point = tasks_point(&profile->tasks, task, chain.items[i], i != 0);

		if (!point)
			break;
		ARRAY_PUSH(&profile->walk, point);
	}
}

static void count_mending(struct profile *profile, size_t samples)
{
	const struct mending *mending = &profile->mender.mending;

	if (mending->skipper) {
		mending->skipper->skips[mending->cause] += samples;
		profile->skipped += samples;
		profile->gaps[mending->gap] += samples;
		profile->inferred += mending->is_inferred && !mending->gap ? samples : 0;
	}
	profile->unchecked += mending->is_unchecked ? samples : 0;
	for (size_t i = 0; i < mending->frames.count; i++) {
		struct module *module = mending->frames.items[i].point->site->module;

		if (module->trouble.message && module->last_unread_sample != profile->samples) {
			module->last_unread_sample = profile->samples;
			module->unread_samples += samples;
		}
	}
}

/* The frame that stands for the whole kernel has the address 0. */
static const struct point *kernel_point(struct profile *profile, uint64_t address)
{
	struct points *points = &profile->tasks.points;
	const struct binaries *binaries = points->modules.binaries;
	void **known = hash_table_place(&profile->kernel_points, HASH_KEY(address));

	if (!*known)
		*known = points_find_named(
			points,
			modules_find(&points->modules, &(struct mapping){ .path = "[kernel]" }),
			address ? kernel_names_find(&profile->kernel_names,
						    binaries ? &binaries->provenance : NULL,
						    address)
				: NULL);
	return *known;
}

static void keep_mended_stack(struct profile *profile, const struct task *task,
			      const struct sample *sample, bool is_complete)
{
	const struct mending *mending = &profile->mender.mending;
	struct stack_frames *frames = &profile->frames;

	frames->count = 0;
	for (size_t i = 0; profile->keeps_kernel_frames && i < sample->kernel.count; i++) {
		const struct point *point =
			kernel_point(profile, sample->kernel.items[i] - (i != 0));

		if (point->site->name)
			ARRAY_PUSH(frames, (struct stack_frame){ .point = point });
	}

	const size_t kernel_depth = frames->count;
	if (sample->is_in_kernel)
		ARRAY_PUSH(frames, (struct stack_frame){ .point = kernel_point(profile, 0) });
	for (size_t i = 0; i < mending->frames.count; i++) {
		const struct mended_frame *frame = &mending->frames.items[i];

		ARRAY_PUSH(frames,
			   (struct stack_frame){ frame->point, frame->is_mended * sample->count,
						 frame->lacks_caller * sample->count });
	}
	stacks_add(&profile->mended,
		   &(struct stack){
			   .command = task->command,
			   .thread_name = tasks_thread_name(&profile->tasks, task, sample->thread),
			   .pid = sample->pid,
			   .thread = sample->thread,
			   .frames = *frames,
			   .kernel_depth = kernel_depth,
			   .has_bottom = is_complete || mending->has_bottom,
			   .samples = sample->count,
			   .period = sample->period,
		   });
}

static void add_culprit(struct addresses *culprits, const struct module *module)
{
	if (!module)
		return;

	const size_t index = COUNT_BELOW(culprits, module->number);
	if (index == culprits->count || culprits->items[index] != module->number)
		ARRAY_INSERT(culprits, index, module->number);
}

/* The last function of a plain walk is often a harmless leaf, so the mended stack decides. */
static void count_breakage(struct profile *profile, const struct task *task, size_t samples)
{
	const struct mending *mending = &profile->mender.mending;
	struct point *last = profile->walk.items[profile->walk.count - 1];
	struct addresses *culprits = &profile->culprits;

	culprits->count = 0;
	for (size_t i = 0; i < mending->frames.count; i++) {
		if (mending->frames.items[i].breaks_walk)
			add_culprit(culprits, mending->frames.items[i].point->site->module);
	}
	if (point_layout(last)->record == RECORD_UNKNOWN ||
	    (culprits->count == 0 && last->site->layouts.function && !last->site->is_plt &&
	     layouts_verdict(&last->site->layouts) == VERDICT_VIOLATION))
		add_culprit(culprits, last->site->module);
	else if (culprits->count == 0 && profile->mender.infers && last->site->is_function)
		add_culprit(culprits, inference_find_breaker(&profile->mender.inferences,
							     &profile->tasks, task, last));
	if (culprits->count == 0)
		return;

	void **known =
		hash_table_place(&profile->breakages_by_modules,
				 (struct bytes){ (const uint8_t *)culprits->items,
						 culprits->count * sizeof(*culprits->items) });
	struct breakage *breakage = *known;
	if (!breakage) {
		breakage = *known = memory_new(
			1, sizeof(*breakage) + culprits->count * sizeof(*breakage->modules));
		for (; breakage->count < culprits->count; breakage->count++)
			breakage->modules[breakage->count] =
				profile_modules(profile)
					->all.items[culprits->items[breakage->count]];
		ARRAY_PUSH(&profile->breakages, breakage);
	}
	breakage->samples += samples;
}

/* Returns false if it has no JIT code, whose names could yet show that it is complete. */
static bool put_off_walk(struct profile *profile, size_t samples)
{
	const struct walked_points *walk = &profile->walk;

	profile->frames.count = 0;
	for (size_t i = 0; i < walk->count; i++) {
		if (walk->items[i]->site->is_jit || (profile->frames.count && i + 1 == walk->count))
			ARRAY_PUSH(&profile->frames,
				   (struct stack_frame){ .point = walk->items[i] });
	}
	if (profile->frames.count)
		stacks_add(&profile->jit_walks,
			   &(struct stack){ .frames = profile->frames, .samples = samples });
	return profile->frames.count != 0;
}

/* Returns whether it is complete. */
static bool count_walk(struct profile *profile, const struct task *task,
		       const struct sample *sample)
{
	const struct walked_points *walk = &profile->walk;
	const uint64_t *next =
		walk->count < sample->chain.count ? &sample->chain.items[walk->count] : NULL;
	const bool is_complete = profile->mender.mending.walk_lacks_only_starter ||
				 (sample->is_unwound && next) ||
				 bottom_is_reached(&profile->tasks.points.modules, walk, next);

	if (is_complete) {
		profile->complete += sample->count;
	} else if (walk->count == 0) {
		profile->unmapped += sample->count;
	} else if (walk->count + sample->kernel.count >= profile->deepest_stack ||
		   (sample->is_cut && !next &&
		    point_layout(walk->items[walk->count - 1])->record != RECORD_ABSENT)) {
		profile->too_deep += sample->count;
	} else {
		count_breakage(profile, task, sample->count);
		if (!put_off_walk(profile, sample->count))
			walk->items[walk->count - 1]->site->breaks += sample->count;
	}
	return is_complete;
}

void profile_sample(struct profile *profile, const struct sample *sample)
{
	const struct task *task = tasks_get(&profile->tasks, sample->pid);

	/* It may have been moved into the cgroup that is sampled. */
	if (!task->is_known && !profile_modules(profile)->binaries)
		profile_adopt(profile, (pid_t)sample->pid);
	read_chain(profile, task, sample->chain);
	mender_mend(&profile->mender, &profile->tasks, sample);
	if (sample->is_in_kernel && profile->walk.count == 0) {
		profile->without_user_stack += sample->count;
		return;
	}
	profile->samples += sample->count;
	profile->in_kernel += sample->is_in_kernel * sample->count;
	count_mending(profile, sample->count);

	const bool is_complete = count_walk(profile, task, sample);
	if (profile->keeps_stacks && sample->count)
		keep_mended_stack(profile, task, sample, is_complete);
}

void profile_finish(struct profile *profile)
{
	modules_name_jit_code(&profile->tasks.points.modules);
	for (size_t i = 0; i < profile->jit_walks.all.count; i++) {
		const struct stack *walk = profile->jit_walks.all.items[i];
		const struct point *last = walk->frames.items[walk->frames.count - 1].point;

		if (stack_is_complete(walk))
			profile->complete += walk->samples;
		else
			site_merged(last->site)->breaks += walk->samples;
	}
}

double profile_share(const struct profile *profile, size_t samples)
{
	return 100.0 * (double)samples / (double)profile->samples;
}

double profile_kernel_only_share(const struct profile *profile)
{
	const double left_out = (double)profile->without_user_stack;

	return left_out > 0 ? 100 * left_out / (left_out + (double)profile->samples) : 0;
}

void profile_clear(struct profile *profile)
{
	free(profile->jvms_without_frames.items);
	free(profile->breakages.items);
	free(profile->culprits.items);
	free(profile->frames.items);
	free(profile->walk.items);
	hash_table_free(&profile->breakages_by_modules, free);
	hash_table_clear(&profile->kernel_points);
	kernel_names_clear(&profile->kernel_names);
	mender_clear(&profile->mender);
	stacks_clear(&profile->jit_walks);
	stacks_clear(&profile->mended);
	tasks_clear(&profile->tasks);
}
