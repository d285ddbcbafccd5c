/* Looks at a program's file before it starts. */
#pragma once

#include "hook/span.h"

enum program_kind {
	PROGRAM_ABSENT,  /* so the start will fail */
	PROGRAM_HOOKED,  /* it loads the hook, and starts other programs through it */
	PROGRAM_DIRECT,  /* it is static or written in Go, and asks the kernel itself */
	PROGRAM_UNFIT,   /* the hook would disturb it, or its loader would complain */
	PROGRAM_HOST,    /* the same, as its name shows */
	PROGRAM_TOOL,    /* the wrapper starts in its place */
	PROGRAM_WRAPPER, /* or a shim, or fpenv: it deals with the hook by itself */
};

/* `state` is the value of HOOK_VARIABLE. */
enum program_kind hook_examine(const char *path, const char *state);

/* Whether the name is that of a compiler which the state lists. */
bool hook_lists_compiler(const char *state, struct span name);

/* Whether this process may use the file in that way, as access() takes it. */
bool hook_may_use(struct span path, int mode);
