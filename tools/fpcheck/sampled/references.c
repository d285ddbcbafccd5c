#include "sampled/references.h"

static uint64_t field(uint32_t word, unsigned first, unsigned count)
{
	return word >> first & ((1U << count) - 1);
}

/* An operand that counts from the next instruction comes last, as does an absolute one. */
static uint64_t on_x86_64(const struct image *image, struct bytes code, uint64_t address)
{
	enum {
		MODE_AND_BASE = 0xc7,
		FROM_INSTRUCTION_POINTER = 0x05,
		LOAD_OF_64_BITS = 10, /* the length of movabs */
	};
	const uint8_t *end = code.data + code.size;

	if (code.size < 5)
		return 0;
	if (code.size > 5 && (end[-5] & MODE_AND_BASE) == FROM_INSTRUCTION_POINTER)
		return address + code.size + (uint64_t)sign_extend(load_u32(end - 4), 32);
	if (image->type != ET_EXEC)
		return 0;
	return code.size == LOAD_OF_64_BITS && (code.data[1] & 0xf8) == 0xb8 ? load_u64(end - 8)
									     : load_u32(end - 4);
}

static uint64_t on_aarch64(uint64_t *pages, uint32_t word, uint64_t address)
{
	const uint64_t distance =
		(uint64_t)sign_extend(field(word, 5, 19) << 2 | field(word, 29, 2), 21);
	const uint64_t page = pages[field(word, 5, 5)];

	if ((word & 0x9f000000) == 0x10000000) /* adr */
		return address + distance;
	if ((word & 0x9f000000) == 0x90000000) /* adrp */
		pages[field(word, 0, 5)] = (address & ~UINT64_C(0xfff)) + (distance << 12);
	if (page && (word & 0xffc00000) == 0x91000000) /* add */
		return page + field(word, 10, 12);
	if (page && (word & 0xffc00000) == 0xf9400000) /* ldr */
		return page + field(word, 10, 12) * 8;
	return 0;
}

static uint64_t on_riscv64(uint64_t *uppers, uint32_t word, uint64_t address)
{
	const uint64_t upper = uppers[field(word, 15, 5)];

	if ((word & 0x5f) == 0x17) /* auipc, or with that bit lui */
		uppers[field(word, 7, 5)] =
			(word & 0x20 ? 0 : address) + (uint64_t)sign_extend(word & ~0xfffU, 32);
	if (upper && ((word & 0x707f) == 0x0013 || (word & 0x707f) == 0x3003)) /* addi, ld */
		return upper + (uint64_t)sign_extend(word >> 20, 12);
	return 0;
}

uint64_t references_next(struct references *references, struct bytes instruction, uint64_t address)
{
	const enum arch arch = references->image->arch;

	if (arch == ARCH_X86_64)
		return on_x86_64(references->image, instruction, address);
	if (instruction.size != sizeof(uint32_t))
		return 0;
	return (arch == ARCH_AARCH64 ? on_aarch64 : on_riscv64)(
		references->upper_parts, load_u32(instruction.data), address);
}
