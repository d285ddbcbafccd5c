/*
 * What the verifier can do without, and the proof of unwind tables cannot: registers that an
 * instruction writes without naming them, floating-point registers, and pointer authentication.
 */
#pragma once

#include "decode/decoder.h"

enum {
	/* Floating-point registers follow the general ones, as far as a mask of 64 bits has room.
	 */
	REGISTER_FIRST_FLOAT = REGISTER_NONE + 1,
	FLOATS_NUMBERED = 28,
};

/* What an instruction does to the signature on the link register. */
enum signing {
	SIGNING_NONE,
	SIGNING_SIGNS,
	SIGNING_STRIPS, /* with or without a check */
};

struct refinement {
	uint64_t scrambled;
	uint8_t signing;
	uint8_t effect_count;
	struct effect effects[2]; /* they come before the instruction's own */
};

/* Of the instruction at `offset`, whose own effects it may make more exact. */
void refine(enum arch arch, struct bytes code, size_t offset, struct instruction *instruction,
	    struct refinement *refinement);

/* The register that equals the stack pointer if this branch is not taken, or REGISTER_NONE. */
unsigned refine_loop_limit(enum arch arch, struct bytes code, size_t branch_offset);
