/* Follows what each sampled process has mapped, and finds the function at an address in it. */
#pragma once

#include "sampled/module.h"

struct region {
	uint64_t address;
	uint64_t end;
	uint64_t offset;
	struct module *module;
};

struct task {
	char *command;
	bool is_jvm;
	ARRAY_OF(struct region) regions; /* a later one hides those that it overlaps */
};

/* Starts zeroed, but for what `modules` asks for. */
struct tasks {
	struct modules modules;
	ARRAY_OF(struct task *) all;
	struct map by_pid;
};

NEVER_NULL struct task *tasks_get(struct tasks *tasks, uint32_t pid);
bool tasks_is_jvm(const struct tasks *tasks, uint32_t pid);

void tasks_fork(struct tasks *tasks, uint32_t pid, uint32_t parent);
void tasks_exec(struct tasks *tasks, uint32_t pid, const char *command);

/* Returns whether this mapping makes the process a JVM. */
bool tasks_map(struct tasks *tasks, const struct mapping *mapping);

/* With no site if the address is outside any code. */
struct spot tasks_spot(struct tasks *tasks, const struct task *task, uint64_t address);

/* The spot of the call: a return address may lie just past a function that ends in one. */
static inline struct spot tasks_call_spot(struct tasks *tasks, const struct task *task,
					  uint64_t return_address)
{
	return tasks_spot(tasks, task, return_address - 1);
}

void tasks_clear(struct tasks *tasks);
