#include "link_guard.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "process/process_facts.h"

/* False, with nothing changed, for anything but a regular file. */
static bool date_back(const char *output, struct stat *before)
{
	const struct timespec long_ago[] = { { .tv_sec = 1 }, { .tv_sec = 1 } };

	return stat(output, before) == 0 && S_ISREG(before->st_mode) &&
	       utimensat(AT_FDCWD, output, long_ago, 0) == 0;
}

/* The driver dies with the wrapper, but its linker lives on, adopted as this process is. */
static bool has_orphans(pid_t group, const struct process_facts *self)
{
	DIR *processes = opendir("/proc");
	bool found = false;

	for (const struct dirent *entry; processes && !found && (entry = readdir(processes));) {
		struct process_facts other;

		found = process_facts_read((pid_t)strtol(entry->d_name, NULL, 10), &other) &&
			other.group == group && other.parent == self->parent && !other.has_ended &&
			other.start_time >= self->start_time;
	}
	if (processes)
		closedir(processes);
	return found;
}

static _Noreturn void watch(const char *output, pid_t wrapper, pid_t group)
{
	const struct timespec pause = { .tv_nsec = 20000000 };
	struct process_facts self;
	struct stat status;
	sigset_t signals;

	sigfillset(&signals);
	sigprocmask(SIG_BLOCK, &signals, NULL);
	prctl(PR_SET_PDEATHSIG, SIGHUP);
	/* Out of reach of a signal to the whole build. */
	setpgid(0, 0);
	while (getppid() == wrapper)
		sigwaitinfo(&signals, NULL);

	/* Twice at least, since a linker is adopted only when its driver has died. */
	for (bool is_first = true;
	     is_first || (process_facts_read(getpid(), &self) && has_orphans(group, &self));
	     is_first = false) {
		date_back(output, &status);
		nanosleep(&pause, NULL);
	}
	date_back(output, &status);
	_exit(EXIT_SUCCESS);
}

void link_guard_watch(struct link_guard *guard, const char *output)
{
	const pid_t wrapper = getpid();
	const pid_t group = getpgrp();
	const pid_t watcher = fork();

	if (watcher == 0)
		watch(output, wrapper, group);
	guard->watcher = watcher > 0 ? watcher : 0;
}

void link_guard_hold(struct link_guard *guard, const char *output)
{
	struct stat status;

	guard->output = output;
	guard->is_held = date_back(output, &status);
	if (guard->is_held) {
		guard->times[0] = status.st_atim;
		guard->times[1] = status.st_mtim;
	}
}

void link_guard_release(struct link_guard *guard, bool has_passed, bool was_signalled)
{
	if (guard->watcher && (has_passed || !was_signalled)) {
		kill(guard->watcher, SIGKILL);
		waitpid(guard->watcher, NULL, 0);
	}
	if (guard->is_held && has_passed)
		utimensat(AT_FDCWD, guard->output, guard->times, 0);
	*guard = (struct link_guard){ 0 };
}
