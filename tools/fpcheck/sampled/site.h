/* What samples are counted by. */
#pragma once

#include "unwind/layout.h"

struct module;

/* Why a function had no frame record, so that the plain walk left out its caller. */
enum skip_cause {
	SKIP_LEAF,
	SKIP_PROLOGUE,
	SKIP_PLT,
	SKIP_FRAMELESS,
	SKIP_CAUSE_COUNT,
};

/* A function, or all the code of a module that is in none. There is one for each. */
struct site {
	struct module *module;
	char *name; /* NULL without a symbol */
	uint64_t address;
	bool is_function;
	bool is_plt;
	bool is_jit;                    /* it is named only after the last sample */
	bool is_entry;                  /* a stack that gets here is complete */
	struct layouts layouts;         /* with no `function` if its code cannot be analysed */
	size_t number;                  /* its index among all sites */
	size_t breaks;                  /* plain walks that end here */
	size_t skips[SKIP_CAUSE_COUNT]; /* plain walks that first leave out a caller here */
	struct site *merged_into;       /* in JIT code, once it is known to be the same function */
};
