#include "unwind/proof/abi.h"

#include "base/text.h"
#include "decode/decoders.h"

#define FLOATS(mask) (UINT64_C(mask) << REGISTER_FIRST_FLOAT)

static const struct abi abis[] = {
	[ARCH_X86_64] = { .decoder = &decoder_x86_64,
			  .preserved = 0xf028,    /* rbx, rbp, r12 to r15 */
			  .system_writes = 0x803, /* rax, rcx, r11 */
			  .red_zone = 128 },
	[ARCH_AARCH64] = { .decoder = &decoder_aarch64,
			   .preserved = 0x3ff80000 | FLOATS(0xff00), /* x19 to x29, d8 to d15 */
			   .system_writes = 0x1,
			   .dwarf_first_float = 64,
			   .float_prefix = "d" },
	[ARCH_RISCV64] = { .decoder = &decoder_riscv64,
			   .preserved = 0xffc0300 | FLOATS(0xffc0300), /* s0 to s11, fs0 to fs11 */
			   .system_writes = 0x400,
			   .dwarf_first_float = 32,
			   .float_prefix = "f" },
};

const struct abi *abi_for(enum arch arch)
{
	return &abis[arch];
}

char *abi_column_name(const struct abi *abi, unsigned column)
{
	const unsigned reg = column == COLUMN_RETURN ? abi->decoder->link_register : column;

	if (reg >= REGISTER_FIRST_FLOAT)
		return text_format("%s%u", abi->float_prefix, reg - REGISTER_FIRST_FLOAT);
	return text_copy(reg == REGISTER_NONE ? "rip" : abi->decoder->register_names[reg]);
}
