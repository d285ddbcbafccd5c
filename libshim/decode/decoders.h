/* The decoder of each architecture. */
#pragma once

#include "decode/decoder.h"

extern const struct decoder decoder_x86_64;
extern const struct decoder decoder_aarch64;
extern const struct decoder decoder_riscv64;

/* NULL for ARCH_OTHER. */
static inline const struct decoder *decoder_for(enum arch arch)
{
	static const struct decoder *const decoders[] = {
		[ARCH_X86_64] = &decoder_x86_64,
		[ARCH_AARCH64] = &decoder_aarch64,
		[ARCH_RISCV64] = &decoder_riscv64,
	};

	return decoders[arch];
}
