/* What each architecture's calling convention says about registers, which are called columns here.
 */
#pragma once

#include "decode/refinement.h"

/* The others are numbered as the decoders number registers. */
enum {
	COLUMN_CFA = 62,
	COLUMN_RETURN = 63,
};

struct abi {
	const struct decoder *decoder;
	uint64_t preserved;     /* across calls; without the stack pointer */
	uint64_t system_writes; /* by a system call */
	int32_t red_zone;       /* so many bytes below the stack pointer survive a signal */
	int dwarf_first_float;
	const char *float_prefix;
};

/* Not for ARCH_OTHER. */
const struct abi *abi_for(enum arch arch);

/* REGISTER_NONE for a register that is not followed. */
static inline unsigned abi_column_of_dwarf(const struct abi *abi, int64_t number)
{
	const uint64_t float_number = (uint64_t)(number - abi->dwarf_first_float);

	return abi->float_prefix && float_number < FLOATS_NUMBERED
		       ? REGISTER_FIRST_FLOAT + (unsigned)float_number
		       : decoder_register_of_dwarf(abi->decoder, number);
}

/* As an assembler takes it in a directive. The caller frees it. */
char *abi_column_name(const struct abi *abi, unsigned column);

static inline uint64_t column_bit(unsigned column)
{
	return UINT64_C(1) << column;
}

/* The mask must not be empty. */
static inline unsigned first_column(uint64_t mask)
{
	return (unsigned)__builtin_ctzll(mask);
}
