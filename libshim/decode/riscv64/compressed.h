/* RISC-V's 16-bit instructions, and the operations that they share with the 32-bit ones. */
#pragma once

#include "decode/decoder.h"

enum {
	RV_ZERO = 0,
	RV_RA = 1,
	RV_SP = 2,
	RV_T0 = 5, /* the alternate link register, for helpers and outlined code */
	RV_S0 = 8,
};

static inline uint32_t rv_bits(uint32_t word, unsigned lowest, unsigned count)
{
	return word >> lowest & ((1U << count) - 1);
}

static inline unsigned rv_register(unsigned reg)
{
	return reg == RV_ZERO ? REGISTER_NONE : reg;
}

static inline void rv_scramble(struct instruction *instruction, unsigned reg)
{
	instruction->scrambled |= register_bit(rv_register(reg));
}

static inline void rv_add_constant(struct instruction *instruction, unsigned reg, unsigned base,
				   int64_t constant)
{
	instruction_add(instruction, base == RV_ZERO ? EFFECT_CONSTANT : EFFECT_ADD_CONSTANT,
			rv_register(reg), rv_register(base), constant);
}

/* addiw in place. Only the second half of a large constant is worth following. */
static inline void rv_add_word(struct instruction *instruction, unsigned reg, int64_t constant)
{
	if (constant == 0 || reg == RV_SP || reg == RV_S0)
		rv_scramble(instruction, reg);
	else
		rv_add_constant(instruction, reg, reg, constant);
}

static inline void rv_add(struct instruction *instruction, unsigned reg, unsigned a, unsigned b)
{
	if (a == RV_ZERO || b == RV_ZERO)
		rv_add_constant(instruction, reg, a | b, 0);
	else
		instruction_add_indexed(instruction, EFFECT_ADD, rv_register(reg), a, b);
}

static inline void rv_jump_register(struct instruction *instruction, unsigned link, unsigned target)
{
	instruction->link = (uint8_t)rv_register(link);
	if (link != RV_ZERO)
		instruction->flow = FLOW_INDIRECT_CALL;
	else
		instruction->flow = target == RV_RA ? FLOW_RETURN : FLOW_INDIRECT_JUMP;
}

void rv_decode_compressed(uint32_t half, struct instruction *instruction);
