/* Follows what each sampled process has mapped and what its threads are called. */
#pragma once

#include "sampled/point.h"

struct task {
	uint32_t pid;
	const char *command; /* lasts as long as the tasks, as do the threads' names */
	bool is_known;       /* its start was seen, or its mappings were read */
	bool is_jvm;
	const struct module *program;
	ARRAY_OF(struct region) regions; /* a later one hides those that it overlaps */
	uint64_t files;                  /* a hash of which files those hold */
};

/* Starts zeroed, but for what `points` asks for. */
struct tasks {
	struct points points;
	struct hash_table by_pid;
	struct hash_table names_by_thread;
	struct hash_table names;
};

NEVER_NULL struct task *tasks_get(struct tasks *tasks, uint32_t pid);
bool tasks_is_jvm(const struct tasks *tasks, uint32_t pid);

void tasks_fork(struct tasks *tasks, uint32_t pid, uint32_t parent);
void tasks_exec(struct tasks *tasks, uint32_t pid, const char *command);
void tasks_rename(struct tasks *tasks, uint32_t pid, const char *command);

/* The first thread's name is the process's too, unless that has one. */
void tasks_name_thread(struct tasks *tasks, uint32_t pid, uint32_t thread, const char *name);
void tasks_start_thread(struct tasks *tasks, uint32_t thread, uint32_t parent_thread);
NEVER_NULL const char *tasks_thread_name(const struct tasks *tasks, const struct task *task,
					 uint32_t thread);

/* Returns whether this mapping makes the process a JVM. */
bool tasks_map(struct tasks *tasks, const struct mapping *mapping);

/* NULL if the address is outside any code. */
struct point *tasks_point(struct tasks *tasks, const struct task *task, uint64_t address,
			  bool is_return);

void tasks_clear(struct tasks *tasks);
