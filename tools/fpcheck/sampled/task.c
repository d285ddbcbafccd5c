#include "sampled/task.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/path.h"
#include "base/text.h"
#include "sampled/proc.h"

enum {
	COMPARED_BYTES = 256
};

/* Equal names are one pointer, so that they are quick to compare. */
static char *intern(struct tasks *tasks, const char *name)
{
	void **known = hash_table_place(&tasks->names, bytes_of_text(name));

	return *known ? *known : (*known = text_copy(name));
}

struct task *tasks_get(struct tasks *tasks, uint32_t pid)
{
	void **known = hash_table_place(&tasks->by_pid, HASH_KEY(pid));

	if (!*known) {
		AUTO_FREE char *number = text_format("%" PRIu32, pid);
		struct task *task = *known = memory_new(1, sizeof(*task));

		*task = (struct task){ .pid = pid, .command = intern(tasks, number) };
	}
	return *known;
}

bool tasks_is_jvm(const struct tasks *tasks, uint32_t pid)
{
	const struct task *task = hash_table_get(&tasks->by_pid, HASH_KEY(pid));

	return task && task->is_jvm;
}

void tasks_exec(struct tasks *tasks, uint32_t pid, const char *command)
{
	struct task *task = tasks_get(tasks, pid);

	*task = (struct task){ .pid = pid,
			       .command = intern(tasks, command),
			       .is_known = true,
			       .regions = task->regions };
	task->regions.count = 0;
	tasks_name_thread(tasks, pid, pid, command);
}

void tasks_fork(struct tasks *tasks, uint32_t pid, uint32_t parent)
{
	if (pid == parent)
		return;

	const struct task *original = tasks_get(tasks, parent);
	struct task *copy = tasks_get(tasks, pid);
	tasks_exec(tasks, pid, original->command);
	copy->is_known = original->is_known;
	copy->program = original->program;
	copy->files = original->files;
	for (size_t i = 0; i < original->regions.count; i++)
		ARRAY_PUSH(&copy->regions, original->regions.items[i]);
}

void tasks_rename(struct tasks *tasks, uint32_t pid, const char *command)
{
	tasks_get(tasks, pid)->command = intern(tasks, command);
}

void tasks_name_thread(struct tasks *tasks, uint32_t pid, uint32_t thread, const char *name)
{
	*hash_table_place(&tasks->names_by_thread, HASH_KEY(thread)) = intern(tasks, name);
	if (thread == pid && !tasks_get(tasks, pid)->is_known)
		tasks_rename(tasks, pid, name);
}

void tasks_start_thread(struct tasks *tasks, uint32_t thread, uint32_t parent_thread)
{
	void *name = hash_table_get(&tasks->names_by_thread, HASH_KEY(parent_thread));

	*hash_table_place(&tasks->names_by_thread, HASH_KEY(thread)) = name;
}

const char *tasks_thread_name(const struct tasks *tasks, const struct task *task, uint32_t thread)
{
	const char *name = hash_table_get(&tasks->names_by_thread, HASH_KEY(thread));

	return name ? name : task->command;
}

static bool memory_is_as_file(struct modules *modules, uint32_t pid, const struct region *part)
{
	if (modules->binaries || !modules_read(modules, part->module))
		return false;

	AUTO_FREE char *path = text_format("/proc/%d/mem", proc_living_thread((pid_t)pid));
	AUTO_CLOSE const int memory = open(path, O_RDONLY | O_CLOEXEC);
	uint8_t found[COMPARED_BYTES];
	return pread(memory, found, sizeof(found), (off_t)part->address) == sizeof(found) &&
	       bytes_equal((struct bytes){ found, sizeof(found) },
			   bytes_slice(part->module->image.bytes, part->offset, sizeof(found)));
}

/*
 * Programs copy their code to huge pages, at the same address. Nothing tells of a library that was
 * unloaded, though, so what now lies in its place must be compared with it.
 */
static struct region copied_part(struct modules *modules, const struct task *task,
				 const struct mapping *mapping, struct region old)
{
	const uint64_t start = MAX(old.address, mapping->address);
	const struct region part = { start, MIN(old.end, mapping->end),
				     old.offset + (start - old.address), old.is_copy, old.module };

	return part.address < part.end && old.module->kind == MODULE_FILE &&
			       (old.module == task->program ||
				memory_is_as_file(modules, task->pid, &part))
		       ? part
		       : (struct region){ 0 };
}

bool tasks_map(struct tasks *tasks, const struct mapping *mapping)
{
	struct modules *modules = &tasks->points.modules;
	struct task *task = tasks_get(tasks, mapping->pid);
	struct module *module = modules_find(modules, mapping);
	const bool is_nameless =
		module->kind == MODULE_JIT || text_ends_with(mapping->path, DELETED_MARK);
	const bool was_jvm = task->is_jvm;
	struct region copy = { 0 };
	size_t kept = 0;

	for (size_t i = 0; i < task->regions.count; i++) {
		const struct region old = task->regions.items[i];

		if (is_nameless && !copy.module)
			copy = copied_part(modules, task, mapping, old);
		/* A JIT compiler maps the same pages again and again. */
		if (old.address < mapping->address || old.end > mapping->end)
			task->regions.items[kept++] = old;
	}
	task->regions.count = kept;
	ARRAY_PUSH(&task->regions, (struct region){ mapping->address, mapping->end, mapping->offset,
						    mapping->is_copy, module });
	if (copy.module)
		ARRAY_PUSH(&task->regions, copy);
	if (module->kind == MODULE_FILE) {
		task->files = bytes_hash(bytes_of_text(module->path), task->files + module->number);
		task->program = task->program ? task->program : module;
	}
	task->is_known = true;
	task->is_jvm |= text_equal(path_base(mapping->path), "libjvm.so");
	return task->is_jvm && !was_jvm;
}

struct point *tasks_point(struct tasks *tasks, const struct task *task, uint64_t address,
			  bool is_return)
{
	for (size_t i = task->regions.count; i-- > 0;) {
		const struct region *region = &task->regions.items[i];

		if (address - is_return < region->address || address - is_return >= region->end)
			continue;
		/* The process that mapped it last may be gone, and with it the way to its root. */
		if (!region->module->rest && !region->is_copy) {
			region->module->mapping.pid = task->pid;
			region->module->mapping.address = region->address;
			region->module->mapping.end = region->end;
		}
		return points_find(&tasks->points, region, address, is_return);
	}
	return NULL;
}

static void free_task(void *task)
{
	free(((struct task *)task)->regions.items);
	free(task);
}

void tasks_clear(struct tasks *tasks)
{
	hash_table_free(&tasks->by_pid, free_task);
	hash_table_clear(&tasks->names_by_thread);
	hash_table_free(&tasks->names, free);
	points_clear(&tasks->points);
}
