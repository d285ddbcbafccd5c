#include "sampled/task.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/path.h"
#include "base/text.h"

struct task *tasks_get(struct tasks *tasks, uint32_t pid)
{
	AUTO_FREE char *key = text_format("%" PRIu32, pid);
	struct task *task = map_get(&tasks->by_pid, key);

	if (!task) {
		task = memory_new(1, sizeof(*task));
		task->command = text_copy(key);
		map_set(&tasks->by_pid, key, task);
		ARRAY_PUSH(&tasks->all, task);
	}
	return task;
}

bool tasks_is_jvm(const struct tasks *tasks, uint32_t pid)
{
	AUTO_FREE char *key = text_format("%" PRIu32, pid);
	const struct task *task = map_get(&tasks->by_pid, key);

	return task && task->is_jvm;
}

void tasks_exec(struct tasks *tasks, uint32_t pid, const char *command)
{
	struct task *task = tasks_get(tasks, pid);

	text_replace(&task->command, text_copy(command));
	task->regions.count = 0;
	task->is_jvm = false;
}

void tasks_fork(struct tasks *tasks, uint32_t pid, uint32_t parent)
{
	if (pid == parent)
		return;

	const struct task *original = tasks_get(tasks, parent);
	struct task *copy = tasks_get(tasks, pid);
	tasks_exec(tasks, pid, original->command);
	for (size_t i = 0; i < original->regions.count; i++)
		ARRAY_PUSH(&copy->regions, original->regions.items[i]);
}

bool tasks_map(struct tasks *tasks, const struct mapping *mapping)
{
	struct task *task = tasks_get(tasks, mapping->pid);
	const bool was_jvm = task->is_jvm;
	size_t kept = 0;

	/* A JIT compiler maps the same pages again and again. */
	for (size_t i = 0; i < task->regions.count; i++) {
		const struct region old = task->regions.items[i];

		if (old.address < mapping->address || old.end > mapping->end)
			task->regions.items[kept++] = old;
	}
	task->regions.count = kept;
	ARRAY_PUSH(&task->regions, (struct region){ mapping->address, mapping->end, mapping->offset,
						    modules_find(&tasks->modules, mapping) });
	task->is_jvm |= text_equal(path_base(mapping->path), "libjvm.so");
	return task->is_jvm && !was_jvm;
}

struct spot tasks_spot(struct tasks *tasks, const struct task *task, uint64_t address)
{
	for (size_t i = task->regions.count; i-- > 0;) {
		const struct region *region = &task->regions.items[i];

		if (address >= region->address && address < region->end)
			return modules_spot(&tasks->modules, region->module,
					    address - region->address + region->offset, address);
	}
	return (struct spot){ 0 };
}

void tasks_clear(struct tasks *tasks)
{
	for (size_t i = 0; i < tasks->all.count; i++) {
		free(tasks->all.items[i]->command);
		free(tasks->all.items[i]->regions.items);
		free(tasks->all.items[i]);
	}
	free(tasks->all.items);
	map_clear(&tasks->by_pid);
	modules_clear(&tasks->modules);
}
