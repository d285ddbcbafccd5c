/* The working memory that the files of the prover share. Places are offsets in the entry. */
#pragma once

#include "unwind/proof/comparison.h"

#define NO_OFFSET UINT32_MAX
#define NO_VERSION UINT32_MAX

/* What is noted of each byte of code. */
enum mark {
	MARK_LENGTH = 0x0f, /* of an instruction that starts there and was visited */
	MARK_FROM_ENTRY = 0x10,
	MARK_SUSPECTED = 0x20,
	MARK_JUNCTION = 0x40,
};

struct path {
	struct comparison comparison;
	uint32_t compared; /* the version of the row that `comparison` is for */
	uint32_t previous;
	uint32_t blamed;  /* its first wrong row since the last call */
	uint32_t grew_at; /* the last instruction to move the stack pointer, if that lowered it */
	uint8_t footing;
	bool follows_call; /* and has done nothing since but store and jump */
	struct contents contents;
};

/* The target of a branch, with what holds on all paths to it so far. */
struct junction {
	bool is_queued;
	struct path path;
};

struct prover {
	const struct table *table;
	const struct program *program;
	const struct abi *abi;
	struct entry_rows rows;
	struct entry_rows other_rows; /* of the entry that was last jumped to */

	uint64_t address;
	struct bytes code;
	ARRAY_OF(uint8_t) marks;
	ARRAY_OF(uint32_t) junction_at; /* its index, where there is one */
	ARRAY_OF(struct junction) junctions;
	ARRAY_OF(uint32_t) queue; /* a heap of offsets, lowest first */
	/* Rows that do not fit after a call: either they are wrong, or it does not return. */
	struct conclusions suspicions;
	struct conclusions *elsewhere;
	struct proof_steps *steps;
	struct path at_switch; /* the latest indirect jump, in code without an entry */

	struct walked {
		const struct unwind_row *row; /* NULL without an entry */
		uint32_t row_start;
		uint32_t row_size;
		int64_t steps_left;
		size_t other_index;
		uint64_t other_budget; /* for the weight of entries that are jumped to */
		uint32_t start;        /* of the latest path from a row */
		struct conclusion conclusion;
		bool is_called;   /* at its start, unlike a cold part */
		bool needs_entry; /* it moves the stack or calls */
		bool has_indirect_jump;
		bool switches_differ; /* in their stack pointers */
		bool has_subroutine;  /* it calls into its own middle */
		bool has_even_return;
		bool has_odd_return; /* with the stack pointer elsewhere than at the start */
		bool switches_stacks;
		bool is_wrong_at_call;
	} walked;
};

static inline void copy_path(struct path *to, const struct path *from)
{
	memcpy(to, from, offsetof(struct path, contents) + contents_size(&from->contents));
}
