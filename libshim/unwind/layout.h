/* A function's layout at each instruction, from the verifier's states and the unwind rows. */
#pragma once

#include "unwind/layout_row.h"
#include "verify/verdict.h"

struct traced_layout {
	uint64_t address;
	struct layout layout;
};

/* Sorted. */
struct traced_layouts {
	struct traced_layout *items;
	size_t count;
	size_t capacity;
};

enum row_trust {
	ROWS_UNTRIED,
	ROWS_TRUSTED,  /* but for those that have a layout in their place */
	ROWS_REPLACED, /* there are none, or the code contradicts them */
};

/* What has been worked out about an address that a call may return to. */
struct return_point {
	uint64_t address;
	struct layout layout;
	bool has_layout;
	bool follows_call;
};

/* What has been worked out about one function. Starts zeroed, but for the first two. */
struct layouts {
	const struct program *program; /* it must have a decoder */
	const struct function *function;
	bool is_traced;
	enum verdict verdict;
	enum row_trust row_trust;
	struct traced_layouts traced;
	struct traced_layouts in_place_of_rows;
	ARRAY_OF(struct return_point) returns; /* sorted */
	struct unwind_rows rows;
};

/* Before the instruction at `address` runs. */
struct layout layouts_at(struct layouts *layouts, uint64_t address);

/* While the call that returns to `address` is under way. */
struct layout layouts_at_return(struct layouts *layouts, uint64_t address);

/* Of the function alone, without the jumps into it from others. */
enum verdict layouts_verdict(struct layouts *layouts);

/* Whether a call can end at `address`, or the kernel makes signal handlers return there. */
bool layouts_can_return_to(struct layouts *layouts, uint64_t address);

void layouts_clear(struct layouts *layouts);
