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
	bool is_jit; /* it is named only after the last sample */
	bool is_main;
	bool is_entry;                  /* a stack that gets here is complete */
	struct layouts layouts;         /* with no `function` if its code cannot be analysed */
	size_t number;                  /* its index among all sites */
	size_t breaks;                  /* plain walks that end here */
	size_t skips[SKIP_CAUSE_COUNT]; /* plain walks that first leave out a caller here */
	struct site *merged_into;       /* in JIT code, once it is known to be the same function */
};

/* A jump is a tail call only if the stack is as it was on entry. Others are switches, say. */
static inline bool site_may_be_left_at(struct site *site, uint64_t jump)
{
	const struct layout layout = layouts_at(&site->layouts, jump);
	const struct location address = layout.return_address;

	return layout.record == RECORD_UNKNOWN ||
	       (layout.record == RECORD_ABSENT &&
		(address.kind != LOCATION_MEMORY || address.offset == 0));
}

static inline struct site *site_merged(struct site *site)
{
	return site->merged_into ? site->merged_into : site;
}
