/* The names of the kernel's functions, from /proc/kallsyms or from perf's copy of it. */
#pragma once

#include "sampled/binaries.h"

struct kernel_symbol {
	uint64_t address;
	const char *name;
};

/* Starts zeroed. */
struct kernel_names {
	bool is_read;
	char *text;
	ARRAY_OF(struct kernel_symbol) symbols; /* sorted */
	uint64_t shift; /* from the sampled addresses to these, which may be of another boot */
	uint64_t end;   /* of the addresses for which that holds */
};

/*
 * NULL if this user may not see the kernel's addresses, or a recording is of another kernel.
 * `recording` is NULL for the running one.
 */
const char *kernel_names_find(struct kernel_names *names, const struct provenance *recording,
			      uint64_t address);
void kernel_names_clear(struct kernel_names *names);
