#include "verify/decoder.h"

const struct decoder *decoder_for(enum arch arch)
{
	static const struct decoder *const decoders[] = {
		[ARCH_X86_64] = &decoder_x86_64,
		[ARCH_AARCH64] = &decoder_aarch64,
		[ARCH_RISCV64] = &decoder_riscv64,
	};

	return decoders[arch];
}

size_t decoder_skip_padding(const struct decoder *decoder, struct bytes code)
{
	size_t offset = 0;

	while (offset < code.size) {
		const size_t length = decoder->padding(bytes_from(code, offset));

		if (length == 0)
			break;
		offset += length;
	}
	return offset;
}

uint32_t instruction_writes(const struct instruction *instruction)
{
	uint32_t writes = instruction->scrambled | register_bit(instruction->link);

	for (unsigned i = 0; i < instruction->effect_count; i++) {
		if (instruction->effects[i].kind != EFFECT_STORE)
			writes |= register_bit(instruction->effects[i].reg);
	}
	return writes;
}
