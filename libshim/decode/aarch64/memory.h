/* AArch64's loads and stores, and the fields that all its instructions share. */
#pragma once

#include "decode/decoder.h"

enum {
	A64_FP = 29,
	A64_LR = 30,
	A64_SP = 31,
};

/* The lowest bit of each register field. */
enum a64_field {
	A64_RD = 0,
	A64_RN = 5,
	A64_RT2 = 10,
	A64_RM = 16,
};

static inline uint32_t a64_bits(uint32_t word, unsigned lowest, unsigned count)
{
	return word >> lowest & ((1U << count) - 1);
}

/* For a field in which 31 is the zero register, not the stack pointer. */
static inline unsigned a64_register(uint32_t word, enum a64_field field)
{
	const unsigned reg = a64_bits(word, field, 5);

	return reg == A64_SP ? REGISTER_NONE : reg;
}

void a64_decode_memory(uint32_t word, struct instruction *instruction);
