#include "decode/operands.h"

#include "decode/x86_64/encoding.h"

/* Of the register in the five lowest bits. */
static uint32_t mask(uint32_t field)
{
	return register_bit(field & 31);
}

static struct operands in_memory(uint32_t base, int64_t offset)
{
	return (struct operands){ .memory_base = mask(base), .offset = (int32_t)offset };
}

static struct operands with_vector(uint32_t reg)
{
	return (struct operands){ .vector_peer = mask(reg) };
}

static struct operands of_x86_64(struct bytes code)
{
	struct x86_encoding encoding;

	if (!x86_parse(code, &encoding) || !(encoding.attributes & X86_MODRM) ||
	    (encoding.map == X86_MAP_0F && encoding.opcode == 0x1f)) /* nop */
		return (struct operands){ 0 };
	if (!encoding.rm_is_register && encoding.base != REGISTER_NONE)
		return in_memory(encoding.base,
				 encoding.displacement == 0 && encoding.rm == REGISTER_NONE
					 ? OFFSET_UNKNOWN
					 : encoding.displacement);

	const bool is_movq = (encoding.map == X86_MAP_0F || encoding.map == X86_MAP_VEX_1 ||
			      encoding.map == X86_MAP_EVEX_1) &&
			     (encoding.opcode & 0xef) == 0x6e && encoding.selector != X86_F3;
	const uint32_t rm = encoding.rm_is_register ? mask(encoding.rm) : 0;
	return is_movq ? (struct operands){ .vector_peer = rm }
		       : (struct operands){ .sources = rm | mask(encoding.reg) };
}

static struct operands of_aarch64(uint32_t word)
{
	if ((word & 0xfffefc00) == 0x9e660000) /* fmov */
		return with_vector(word & 1 << 16 ? word >> 5 : word);
	if ((word & 0x9f000000) == 0x10000000) /* adr */
		return (struct operands){ .near_address = mask(word),
					  .offset = (int32_t)sign_extend(
						  (word >> 5) << 2 | (word >> 29 & 3), 21) };
	if ((word & 0x3b000000) == 0x39000000) /* a scaled offset */
		return in_memory(word >> 5, (word >> 10 & 0xfff) << (word >> 30));
	if ((word & 0x3b200000) == 0x38000000) /* a signed one */
		return in_memory(word >> 5, sign_extend(word >> 12, 9));
	if ((word & 0x3a000000) == 0x28000000) /* a pair */
		return in_memory(word >> 5, sign_extend(word >> 15, 7) * (word >> 31 ? 8 : 4));

	const bool is_literal = (word & 0x3b000000) == 0x18000000;
	const bool is_sve = (word & 0x9e000000) == 0x84000000;
	return ((word & 0x0a000000) == 0x08000000 && !is_literal) || is_sve
		       ? in_memory(word >> 5, OFFSET_UNKNOWN)
		       : (struct operands){ .sources = mask(word >> 5) | mask(word >> 16) };
}

static struct operands of_riscv64(struct bytes code)
{
	const uint32_t word = code.size >= 4 ? load_u32(code.data) : load_u16(code.data);

	if ((word & 3) == 0 && word >> 13 != 0) /* compressed */
		return in_memory(8 + (word >> 7 & 7), OFFSET_UNKNOWN);
	if ((word & 0x7b) == 0x03) /* loads */
		return in_memory(word >> 15, sign_extend(word >> 20, 12));
	if ((word & 0x7b) == 0x23) /* stores */
		return in_memory(word >> 15, sign_extend((word >> 25) << 5 | (word >> 7 & 31), 12));
	if ((word & 0xfffff07f) == 0x17) /* auipc */
		return (struct operands){ .near_address = mask(word >> 7) };
	if ((word & 0xeff0707f) == 0xe2000053) /* fmv */
		return with_vector(word & 1 << 28 ? word >> 15 : word >> 7);
	if ((word & 3) != 3)
		return (struct operands){ .sources = mask(word >> 2) | mask(8 + (word >> 2 & 7)) };
	return (struct operands){ .sources = mask(word >> 15) | mask(word >> 20) };
}

struct operands operands_of(enum arch arch, struct bytes code)
{
	if (arch == ARCH_X86_64)
		return of_x86_64(code);
	return arch == ARCH_AARCH64 ? of_aarch64(load_u32(code.data)) : of_riscv64(code);
}
