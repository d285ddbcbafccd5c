/* What /proc says of processes that are already running. */
#pragma once

#include <sys/types.h>

#include "base/error.h"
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

/* The values of --pid, each of which may be a list. A thread stands for its process. */
bool proc_parse_pids(const struct strlist *texts, struct ids *pids, struct error *error);

/* Takes the process and the cause. */
#define UNREADABLE_MAPS                                                                            \
	"cannot read the mappings of process %d: %s; it takes its user, or CAP_SYS_PTRACE"

/* All processes; some, then their descendants; one's threads. The caller frees `items`. */
struct ids proc_all(void);
struct ids proc_family(struct ids pids);
struct ids proc_threads(pid_t pid);

bool proc_is_running(pid_t pid);

/* Once the first thread has ended, only another's directory shows the root and the mappings. */
pid_t proc_living_thread(pid_t pid);

/* In seconds. */
struct cpu_time {
	double user, kernel;
};

/* Adds that of the process and of the children that it has reaped. False if it is gone. */
bool proc_add_cpu_time(pid_t pid, struct cpu_time *time);
bool proc_add_system_cpu_time(struct cpu_time *time);
