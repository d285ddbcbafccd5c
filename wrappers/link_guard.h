/*
 * Keeps an output from looking up to date until it is verified, even if the wrapper is killed. The
 * file is dated 1970 meanwhile, so make links it again.
 */
#pragma once

#include <stdbool.h>
#include <sys/stat.h>
#include <sys/types.h>

/* Zeroed, it guards nothing. */
struct link_guard {
	const char *output;
	pid_t watcher;            /* a process that outlives the wrapper, or 0 */
	struct timespec times[2]; /* that the linker gave the file */
	bool is_held;
};

/* Before the linker starts. If the wrapper dies, another process dates the output back. */
void link_guard_watch(struct link_guard *guard, const char *output);

/* Once the output exists. */
void link_guard_hold(struct link_guard *guard, const char *output);

/*
 * Gives the file its time back if it `has_passed`, and ends the watch. After a signal the watch
 * goes on, since the linker may have outlived its driver.
 */
void link_guard_release(struct link_guard *guard, bool has_passed, bool was_signalled);
