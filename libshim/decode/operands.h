/* What the effects leave out: where any instruction goes to memory, and moves to and from vectors.
 */
#pragma once

#include "decode/decoder.h"

#define OFFSET_UNKNOWN INT32_MIN

/* Masks of general registers. */
struct operands {
	uint32_t memory_base;
	int32_t offset;        /* from that base, or from the instruction to a near address */
	uint32_t sources;      /* that it may compute with */
	uint32_t vector_peer;  /* that it copies to or from a vector register */
	uint32_t near_address; /* that it points near itself, as `adr` and `auipc` can */
};

/* `code` is one whole instruction. */
struct operands operands_of(enum arch arch, struct bytes code);
