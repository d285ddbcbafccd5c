#include "decode/decoder.h"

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

bool instruction_grows_stack(const struct decoder *decoder, const struct instruction *instruction)
{
	for (unsigned i = 0; i < instruction->effect_count; i++) {
		if (instruction->effects[i].reg == decoder->stack_register &&
		    (instruction->effects[i].offset < 0 ||
		     instruction->effects[i].kind == EFFECT_SUBTRACT))
			return true;
	}
	return false;
}
