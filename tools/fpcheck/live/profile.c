#include "live/profile.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"

enum {
	NUMBER_WIDTH = sizeof(" ffffffffffffffff")
};

struct task {
	char *command;
	ARRAY_OF(struct mapping) mappings; /* a later one hides those that it overlaps */
};

static struct task *task_of(struct profile *profile, uint32_t pid)
{
	AUTO_FREE char *key = text_format("%" PRIu32, pid);
	struct task *task = map_get(&profile->tasks_by_pid, key);

	if (!task) {
		task = memory_new(1, sizeof(*task));
		task->command = text_copy(key);
		map_set(&profile->tasks_by_pid, key, task);
		ARRAY_PUSH(&profile->tasks, task);
	}
	return task;
}

void profile_exec(struct profile *profile, uint32_t pid, const char *command)
{
	struct task *task = task_of(profile, pid);

	text_replace(&task->command, text_copy(command));
	task->mappings.count = 0;
}

void profile_fork(struct profile *profile, uint32_t pid, uint32_t parent)
{
	if (pid == parent)
		return;

	const struct task *original = task_of(profile, parent);
	struct task *copy = task_of(profile, pid);
	profile_exec(profile, pid, original->command);
	for (size_t i = 0; i < original->mappings.count; i++)
		ARRAY_PUSH(&copy->mappings, original->mappings.items[i]);
}

void profile_map(struct profile *profile, uint32_t pid, struct mapping mapping)
{
	struct task *task = task_of(profile, pid);
	size_t kept = 0;

	/* A JIT compiler maps the same pages again and again. */
	for (size_t i = 0; i < task->mappings.count; i++) {
		const struct mapping old = task->mappings.items[i];

		if (old.address < mapping.address || old.end > mapping.end)
			task->mappings.items[kept++] = old;
	}
	task->mappings.count = kept;
	ARRAY_PUSH(&task->mappings, mapping);
}

static struct site *site_at(struct profile *profile, const struct task *task, uint64_t address)
{
	for (size_t i = task->mappings.count; i-- > 0;) {
		const struct mapping *mapping = &task->mappings.items[i];

		if (address >= mapping->address && address < mapping->end)
			return modules_site(&profile->modules, mapping->module,
					    address - mapping->address + mapping->offset);
	}
	return NULL;
}

static void count_stack(struct profile *profile, struct stack stack)
{
	AUTO_FREE char *key =
		memory_new(strlen(stack.command) + (stack.depth + 1) * NUMBER_WIDTH, 1);
	char *end = key;

	for (size_t i = 0; i < stack.depth; i++)
		end += snprintf(end, NUMBER_WIDTH, " %zx", stack.sites[i]->number);
	stpcpy(stpcpy(end, ":"), stack.command);

	struct stack *stored = map_get(&profile->stacks_by_key, key);
	if (!stored) {
		stored = memory_new(1, sizeof(*stored));
		*stored = stack;
		stored->command = text_copy(stack.command);
		stored->sites = memcpy(memory_new(stack.depth, sizeof(*stack.sites)), stack.sites,
				       stack.depth * sizeof(*stack.sites));
		map_set(&profile->stacks_by_key, key, stored);
		ARRAY_PUSH(&profile->stacks, stored);
	}
	stored->samples++;
}

void profile_sample(struct profile *profile, uint32_t pid, const uint64_t *addresses, size_t count)
{
	const struct task *task = task_of(profile, pid);
	AUTO_FREE const struct site **sites = memory_new(count, sizeof(*sites));
	struct stack stack = { .command = task->command, .sites = sites };
	struct site *last = NULL;

	/* From the first address outside any code, the kernel was following data. */
	while (stack.depth < count) {
		/* A return address may lie just past a function that ends in a call. */
		struct site *site =
			site_at(profile, task, addresses[stack.depth] - (stack.depth != 0));

		if (!site)
			break;
		stack.is_complete |= site->is_entry;
		sites[stack.depth++] = last = site;
	}
	profile->samples++;
	if (stack.is_complete)
		profile->complete++;
	else if (!last)
		profile->unmapped++;
	else if (stack.depth >= profile->deepest_stack)
		profile->too_deep++;
	else
		last->breaks++;
	count_stack(profile, stack);
}

void profile_clear(struct profile *profile)
{
	for (size_t i = 0; i < profile->stacks.count; i++) {
		free(profile->stacks.items[i]->command);
		free(profile->stacks.items[i]->sites);
		free(profile->stacks.items[i]);
	}
	for (size_t i = 0; i < profile->tasks.count; i++) {
		free(profile->tasks.items[i]->command);
		free(profile->tasks.items[i]->mappings.items);
		free(profile->tasks.items[i]);
	}
	free(profile->stacks.items);
	free(profile->tasks.items);
	map_clear(&profile->stacks_by_key);
	map_clear(&profile->tasks_by_pid);
	modules_clear(&profile->modules);
}
