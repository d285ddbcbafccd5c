/*
 * Narrows down where a call through a pointer can go. A method call takes its target from a table
 * to which the first word of its first argument points, as virtual functions and C's tables of
 * operations do. It reaches only what some table has at that offset, or what code may store there.
 */
#pragma once

#include "decode/decoder.h"
#include "hash_table.h"

/* Sets of calls are masks. Each lower bit stands for the method calls of that word of a table. */
enum {
	PLAIN_CALL_BIT = 63,
	NO_CALL_BIT, /* for the jump of a switch */
};

#define PLAIN_CALLS (UINT64_C(1) << PLAIN_CALL_BIT)
#define ALL_CALLS UINT64_MAX

/* A value in a register. Equal values have the same number. */
struct held {
	uint32_t number;
	uint32_t object; /* from whose first word it is, or its table is; else 0 */
	bool is_method;  /* else it is that table */
	uint8_t word;
	bool is_sum; /* of two registers, as the target of a switch is */
};

struct holdings {
	struct held registers[REGISTER_NONE + 1];
};

/* Follows one function, in the order of its code. Starts zeroed, but for the first. */
struct pointer_tracker {
	const struct image *image;
	struct holdings now;
	uint32_t last_number;
	struct hash_table at_branch_targets;
};

void pointer_tracker_apply(struct pointer_tracker *tracker, const struct instruction *instruction,
			   struct bytes code, uint64_t address);

/* The bit for the call or jump through a pointer that is about to be applied. */
uint8_t pointer_tracker_call_bit(const struct pointer_tracker *tracker, struct bytes instruction);
void pointer_tracker_clear(struct pointer_tracker *tracker);

/* `code` starts by taking a function's address. The calls that may use it, by where it goes. */
uint64_t pointer_calls_for_taken(const struct image *image, struct bytes code);

/* What is known of a file's data, as sets of addresses. */
struct table_clues {
	const struct image *image;
	struct hash_table function_pointers;
	struct hash_table other_pointers;
	struct hash_table referenced;
};

/* The calls that may use the function pointer at `place`, by where its table may begin. */
uint64_t pointer_calls_for_stored(const struct table_clues *clues, uint64_t place);
