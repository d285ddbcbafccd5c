/* Runs other programs, never through a shell. `argv[0]` is the program's path. */
#pragma once

#include <stdbool.h>

#include "base/error.h"
#include "base/strlist.h"

/* From now on, `file` is what runs for an `argv[0]` of `name`; it is still told that name. */
void process_redirect(const char *name, const char *file);

/* Replaces this process. Returns only on failure. */
bool process_exec(const struct strlist *argv, struct error *error);

/*
 * Runs a program in our place: it inherits every descriptor, and gets the signals sent to us.
 * `status` is as from waitpid().
 */
bool process_run(const struct strlist *argv, int *status, struct error *error);

/* Dies of the signal in a `status` from waitpid(), or returns its exit code. */
int process_end_like(int status);

struct capture {
	int input;        /* a descriptor for stdin, or 0 for /dev/null: never our own stdin */
	bool with_stderr; /* else it is discarded */
	const char *assignment; /* NAME=VALUE for its environment, or NULL */
	bool any_status;        /* what it printed is the answer, even if it then fails */
};

/*
 * Runs a helper in the C locale and returns its output, which the caller frees. If it cannot
 * start, or fails, returns NULL.
 */
char *process_capture(const struct strlist *argv, struct capture capture, struct error *error);

/* Between these, signals that would end us wait, so that files can be removed first. They nest. */
void process_hold_signals(void);
void process_release_signals(void);

/* Whether a signal was passed on to a program that ran in our place. */
bool process_was_interrupted(void);
