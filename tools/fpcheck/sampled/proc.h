/* What /proc says of processes that are already running. */
#pragma once

#include <sys/types.h>

#include "base/memory.h"
#include "base/strlist.h"

struct ids {
	pid_t *items;
	size_t count;
	size_t capacity;
};

/* The text of a file below /proc, which the caller frees; or NULL, with errno set. */
PRINTF_LIKE(1, 2) char *proc_read(const char *format, ...);

/* Appends the items of a file in which NULs end them, such as "cmdline". */
bool proc_read_list(pid_t pid, const char *name, struct strlist *items);

struct identity {
	pid_t own_pid; /* in its own namespace */
	uid_t user;
	time_t started;
};

/* Leaves `identity` as it is if the process has ended. */
void proc_identify(pid_t pid, struct identity *identity);

/* The process and its descendants; and a process's threads. The caller frees `items`. */
struct ids proc_family(pid_t pid);
struct ids proc_threads(pid_t pid);

bool proc_is_running(pid_t pid);

/* In seconds. */
struct cpu_time {
	double user, kernel;
};

/* Adds that of the process and of the children that it has reaped. False if it is gone. */
bool proc_add_cpu_time(pid_t pid, struct cpu_time *time);
