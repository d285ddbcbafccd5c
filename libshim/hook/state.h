/*
 * What fpenv, the hook and the wrapper tell each other.
 *
 * The hook is a library that is preloaded into each program of a build. When one of them starts a
 * compiler, the hook starts the wrapper instead. It runs inside other people's programs, also after
 * vfork() and under sanitizers, with glibc or musl. So the files of this folder allocate nothing,
 * and reach the kernel through syscall() alone.
 */
#pragma once

#include "hook/span.h"

#define HOOK_LIBRARY "libfpcc-hook.so"
#define PRELOAD_VARIABLE "LD_PRELOAD"

/* Set by fpenv: the fields below, with colons between them. Any of them may be empty. */
#define HOOK_VARIABLE "FPCC_HOOK"

/* Set for the wrapper alone: the path of the program that was to start. */
#define CAUGHT_VARIABLE "FPCC_CAUGHT"

/* How the names of fpenv's directories for PATH start. */
#define SHIMS_PREFIX "fpcc-shims-"
#define VARIABLES_PREFIX "fpcc-variables-"

enum hook_field {
	HOOK_LIBRARY_PATH,
	HOOK_WRAPPER,
	HOOK_SHIMS,
	HOOK_VARIABLES,
	HOOK_COMPILERS, /* from here on, the names of C compilers that fpcc does not know */
};

static inline struct span hook_field(const char *state, enum hook_field field)
{
	struct span rest = span_of(state);
	struct span found = span_take(&rest, ":");

	for (unsigned i = 0; i < field; i++)
		found = span_take(&rest, ":");
	return found;
}
