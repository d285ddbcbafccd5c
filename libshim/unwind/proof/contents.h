/*
 * What the registers and the stack hold on a path, in terms of what the caller left in them.
 * Unlike the verifier's state it follows every preserved register, and takes no frame for granted.
 */
#pragma once

#include "unwind/proof/abi.h"

/* Terms with one base are at a known distance from each other. */
enum term_base {
	TERM_DATA, /* on some path, it is none of the things below */
	TERM_LOST, /* it may be anything */
	TERM_CONSTANT,
	TERM_CALLER, /* plus a column: what the caller had there */
	/* The rest are in the stack. */
	TERM_CFA = TERM_CALLER + COLUMN_RETURN + 1,
	TERM_ASSUMED, /* plus a register: where it points, if a row does not say */
	TERM_FRESH = TERM_ASSUMED + REGISTER_TEMPORARY, /* see term_fresh() */
};

/* How the distance from a point in the stack to the CFA came to be unknown. */
enum freshness {
	FRESH_UNFOLLOWED,
	FRESH_MERGED,  /* paths met with different stack pointers */
	FRESH_VARYING, /* by alignment or alloca(), so no constant can be right */
	FRESH_FOREIGN, /* it may belong to another stack */
	FRESH_KINDS,
};

/* A signed return address is this far from the plain one. */
#define SIGNATURE (INT32_C(1) << 30)

/* In a mask of registers, it stands for what is stored. */
#define STORED_BIT column_bit(COLUMN_CFA)

struct term {
	uint32_t base;
	int32_t offset;
};

enum {
	MOST_STORED = 40
};

struct stored {
	struct term address;
	struct term content;
};

/* A register that is in none of the first three masks holds data. */
struct contents {
	uint64_t kept;  /* still, or again, the caller's value */
	uint64_t known; /* has a term */
	uint64_t lost;
	uint64_t vague;  /* data that may be a constant or point into the stack, as what is loaded
			    may */
	uint64_t hidden; /* columns whose caller's value was put where it is not followed */
	struct term terms[REGISTER_NONE];
	uint32_t stored_count;
	struct stored stored[MOST_STORED];
};

static inline bool term_equal(struct term a, struct term b)
{
	return memcmp(&a, &b, sizeof(a)) == 0;
}

static inline bool term_is_stack(struct term term)
{
	return term.base >= TERM_CFA;
}

static inline struct term term_plus(struct term term, int64_t amount)
{
	return (struct term){ term.base,
			      term.base >= TERM_CONSTANT ? (int32_t)(term.offset + amount) : 0 };
}

static inline struct term term_of_caller(unsigned column)
{
	return (struct term){ TERM_CALLER + column, 0 };
}

static inline struct term term_fresh(uint32_t code_offset, enum freshness kind)
{
	return (struct term){ TERM_FRESH + code_offset * FRESH_KINDS + kind, 0 };
}

static inline bool term_is_fresh(struct term term, enum freshness kind)
{
	return term.base >= TERM_FRESH && (term.base - TERM_FRESH) % FRESH_KINDS == kind;
}

static inline struct term contents_get(const struct contents *contents, unsigned reg)
{
	if (contents->known >> reg & 1)
		return contents->terms[reg];
	if (contents->kept >> reg & 1)
		return term_of_caller(reg);
	return (struct term){ contents->lost >> reg & 1 ? TERM_LOST : TERM_DATA, 0 };
}

/* How many of its bytes are in use. */
static inline size_t contents_size(const struct contents *contents)
{
	return offsetof(struct contents, stored) + contents->stored_count * sizeof(struct stored);
}

void contents_set(struct contents *contents, unsigned reg, struct term term);
void contents_store(struct contents *contents, struct term address, struct term content);

/* NULL if nothing that is followed lies there. */
static inline const struct term *contents_find(const struct contents *contents, struct term address)
{
	for (uint32_t i = 0; i < contents->stored_count; i++) {
		if (term_equal(contents->stored[i].address, address))
			return &contents->stored[i].content;
	}
	return NULL;
}

/* As a call leaves them. */
void contents_enter(struct contents *contents, const struct abi *abi);

/* As the kernel leaves them for the code to which an x86-64 signal handler returns. */
void contents_enter_from_signal(struct contents *contents, const struct abi *abi);

/* Whether the stack pointer is known to be where a call left it. */
bool contents_are_balanced(const struct contents *contents, const struct abi *abi);

/*
 * These return the registers that changed, and STORED_BIT if a stored value is gone.
 * `offset` is the instruction's. What a callee does is left to contents_call().
 */
uint64_t contents_apply(struct contents *contents, const struct abi *abi,
			const struct instruction *instruction, const struct refinement *refinement,
			uint32_t offset);
uint64_t contents_call(struct contents *contents, const struct abi *abi, unsigned link);

/* They seldom size a frame, and would make loops be followed again. */
void contents_forget_small_constants(struct contents *contents);

/* Keeps what also holds in `other`, and returns whether anything known had to be given up. */
bool contents_merge(struct contents *contents, const struct contents *other, const struct abi *abi,
		    uint32_t offset);
