/* Decides what starts in a program's place, and with which environment. */
#pragma once

#include "hook/span.h"

/* The C library's own name for `environ`, which a program cannot have taken for something else. */
extern char *
	*__environ; /* NOLINT(bugprone-reserved-identifier,readability-redundant-declaration) */

struct start {
	const char *file;
	bool searches; /* PATH, if the file has no slash */
	char *const *argv;
	char *const *environment;
	/* Makes the real call. Its result is that of hook_start(). */
	int (*call)(const struct start *start);
	void *context;
};

/* `state` is the value of HOOK_VARIABLE for when the environment has lost it; or NULL. */
int hook_start(const struct start *start, const char *state);

/* The value of the first such variable, or NULL. */
char *hook_variable(char *const *environment, const char *name);

/*
 * Whether the first two entries are the hook's, and the build had left them out. The program should
 * then not see them.
 */
bool hook_was_restored(char *const *environment);

/* Each takes fpenv's items out of a variable's value, in place, and returns whether it had any. */
bool hook_remove_from_path(char *value);
bool hook_remove_from_preload(char *value);
