#include "decode/refinement.h"

#include "decode/aarch64/memory.h"
#include "decode/riscv64/compressed.h"
#include "decode/x86_64/encoding.h"

static unsigned float_register(uint32_t field)
{
	return (field & 31) < FLOATS_NUMBERED ? REGISTER_FIRST_FLOAT + (field & 31) : REGISTER_NONE;
}

static void scramble_float(struct refinement *refinement, uint32_t field)
{
	if (float_register(field) != REGISTER_NONE)
		refinement->scrambled |= UINT64_C(1) << float_register(field);
}

static void add(struct refinement *refinement, enum effect_kind kind, unsigned reg, unsigned base,
		int64_t offset)
{
	if (reg != REGISTER_NONE)
		refinement->effects[refinement->effect_count++] =
			(struct effect){ (uint8_t)kind, (uint8_t)reg, (uint8_t)base, REGISTER_NONE,
					 (int32_t)offset };
}

enum {
	RAX = 0,
	RSP = 4,
	A = 1 << 0,
	C = 1 << 1,
	D = 1 << 2,
	B = 1 << 3,
	SI = 1 << 6,
	DI = 1 << 7,
	STRING = C | SI | DI,
};

/* clang-format off */
/* The plain map, then the 0F map. */
static const uint8_t x86_implicit_writes[2 * 256] = {
	[0x04] = A, A, [0x0c] = A, A, [0x14] = A, A, [0x1c] = A, A, [0x24] = A, A, [0x2c] = A, A,
	[0x34] = A, A, [0x91] = A, A, A, A, A, A, A, A, D, [0x9f] = A, A, A,
	[0xa4] = STRING, STRING, STRING, STRING, [0xaa] = C | DI, C | DI,
	[0xac] = A | C | SI, A | C | SI, C | DI, C | DI, [0xd7] = A, [0xe0] = C, C, C,
	[0xf6] = A, A | D,
	[0x101] = A | D, [0x105] = A | C, [0x131] = A | D, [0x1a2] = A | B | C | D,
	[0x1b0] = A, A, [0x1c7] = A | D,
};
/* clang-format on */

/* The decoder leaves the operand of `add` and `sub` unknown, as it does that of `and`. */
static void name_x86_operand(struct bytes code, size_t offset, struct instruction *instruction)
{
	struct effect *effect = &instruction->effects[0];
	struct x86_encoding encoding;

	if (!x86_parse(bytes_from(code, offset), &encoding) || encoding.opcode >= 0x40 ||
	    (encoding.opcode & 0xf8) == 0x20)
		return;
	effect->kind = encoding.opcode < 8 ? EFFECT_ADD : EFFECT_SUBTRACT;
	if (encoding.rm_is_register)
		effect->index = encoding.opcode & 2 ? encoding.rm : encoding.reg;

	/* mov $size, %eax; call __rust_probestack; sub %rax, %rsp */
	const struct bytes probe = bytes_slice(code, offset - 10, 10);
	if (effect->kind == EFFECT_SUBTRACT && effect->reg == RSP && effect->index == RAX &&
	    probe.data && probe.data[0] == 0xb8 && probe.data[5] == 0xe8)
		*effect = (struct effect){ EFFECT_ADD_CONSTANT, RSP, RSP, REGISTER_NONE,
					   (int32_t)(0 - load_u32(probe.data + 1)) };
}

/* mov of an immediate to a register. `opcode` is past the prefixes. */
static void add_x86_constant(const uint8_t *start, const uint8_t *opcode,
			     struct instruction *instruction)
{
	const uint8_t *immediate = opcode + (*opcode == 0xc7 ? 2 : 1);

	if (start + instruction->length - immediate != 4 || !instruction->scrambled ||
	    immediate[3] >= 0x80)
		return;
	instruction_add(instruction, EFFECT_CONSTANT,
			(unsigned)__builtin_ctz(instruction->scrambled), REGISTER_NONE,
			load_u32(immediate));
	instruction->scrambled = 0;
}

static void refine_x86_64(struct bytes code, size_t offset, struct instruction *instruction,
			  struct refinement *refinement)
{
	const uint8_t *at = code.data + offset;
	const uint8_t *last = at + instruction->length - 1;

	if (instruction->effect_count != 0) {
		if (instruction->effects[0].kind == EFFECT_ADD &&
		    instruction->effects[0].reg == RSP)
			name_x86_operand(code, offset, instruction);
		return;
	}
	while (at < last && (x86_common_attributes[*at] & X86_PREFIX))
		at++;

	const unsigned opcode = *at == 0x0f && at < last ? 0x100U + at[1] : *at;
	struct x86_encoding encoding;
	if ((opcode & ~7U) == 0xb8 || opcode == 0xc7)
		add_x86_constant(code.data + offset, at, instruction);
	/* Of that group, only multiplications and divisions. */
	if ((opcode & ~1U) != 0xf6 || (at < last && (at[1] & 0x20)))
		refinement->scrambled = x86_implicit_writes[opcode];
	/* movq to a vector register hides a value, as a store to an unknown place does. */
	if ((opcode == 0x16e || (opcode == 0xc4 && last - at > 3 && at[3] == 0x6e)) &&
	    x86_parse(bytes_from(code, offset), &encoding) && encoding.rm_is_register &&
	    (encoding.rex & X86_REX_W))
		add(refinement, EFFECT_STORE, encoding.rm, REGISTER_NONE, 0);
}

/* Of a vector of 2^`scale` bytes, whose lowest eight are what a function must preserve. */
static void transfer_float(struct refinement *refinement, bool loads, uint32_t field,
			   unsigned scale, unsigned base, int64_t offset)
{
	if (scale >= 3)
		add(refinement, loads ? EFFECT_LOAD : EFFECT_STORE, float_register(field), base,
		    offset);
	else if (loads)
		scramble_float(refinement, field);
}

static void refine_a64_structures(uint32_t word, struct refinement *refinement)
{
	static const uint8_t counts[16] = { 4, [2] = 4, [4] = 3, [6] = 3, 1, 2, [10] = 2 };
	const unsigned count = a64_bits(word, 24, 1)
				       ? 1 + (a64_bits(word, 13, 1) << 1 | a64_bits(word, 21, 1))
				       : counts[a64_bits(word, 12, 4)];

	for (unsigned i = 0; a64_bits(word, 22, 1) && i < count; i++)
		scramble_float(refinement, word + i);
}

static void refine_a64_vector_memory(uint32_t word, struct refinement *refinement)
{
	const bool loads = a64_bits(word, 22, 1);
	const unsigned base = a64_bits(word, A64_RN, 5);
	const unsigned scale = a64_bits(word, 23, 1) ? 4 : word >> 30;

	if ((word & 0x3a000000) == 0x28000000) { /* a pair */
		const unsigned pair_scale = 2 + (word >> 30);
		const int64_t size = 1 << pair_scale;
		const int64_t start =
			a64_bits(word, 23, 2) == 1 ? 0 : sign_extend(word >> 15, 7) * size;

		transfer_float(refinement, loads, word, pair_scale, base, start);
		transfer_float(refinement, loads, word >> A64_RT2, pair_scale, base, start + size);
	} else if ((word & 0x3b000000) == 0x39000000) {
		transfer_float(refinement, loads, word, scale, base,
			       a64_bits(word, 10, 12) << scale);
	} else if ((word & 0x3b200000) == 0x38000000) {
		transfer_float(refinement, loads, word, scale, base,
			       a64_bits(word, 10, 2) == 1 ? 0 : sign_extend(word >> 12, 9));
	} else if ((word & 0xbe000000) == 0x0c000000) {
		refine_a64_structures(word, refinement);
	} else {
		transfer_float(refinement, loads || (word & 0x3b000000) == 0x18000000, word, scale,
			       REGISTER_NONE, 0);
	}
}

static void refine_a64_simd(uint32_t word, struct instruction *instruction,
			    struct refinement *refinement)
{
	const bool compares =
		(word & 0xff203c00) == 0x1e202000 || (word & 0xff200c00) == 0x1e200400;

	if ((word & 0xfffffc00) == 0x9e670000) /* fmov from a general register */
		add(refinement, EFFECT_STORE, a64_register(word, A64_RN), REGISTER_NONE, 0);
	if ((word & 0xfffffc00) == 0x9e660000) /* and to one */
		add(refinement, EFFECT_STORE, float_register(word >> A64_RN), REGISTER_NONE, 0);
	if (!compares && !instruction->scrambled)
		scramble_float(refinement, word);
}

static enum signing a64_signing(uint32_t word)
{
	if ((word & 0xffffff1f) == 0xd503231f) /* paciasp, autiasp and their kin */
		return word & 0x80 ? SIGNING_STRIPS : SIGNING_SIGNS;
	if ((word & 0xffffc81f) == 0xdac1001e) /* pacia x30, autia x30 */
		return word & 0x1000 ? SIGNING_STRIPS : SIGNING_SIGNS;
	return word == 0xd50320ff || word == 0xdac143fe ? SIGNING_STRIPS : SIGNING_NONE; /* xpac */
}

static void refine_aarch64(uint32_t word, struct instruction *instruction,
			   struct refinement *refinement)
{
	const unsigned rd = a64_register(word, A64_RD);
	const int64_t upper = (int64_t)a64_bits(word, 5, 16) << 16;

	if ((word & 0x0e000000) == 0x0c000000) {
		refine_a64_vector_memory(word, refinement);
	} else if ((word & 0x0e000000) == 0x0e000000) {
		refine_a64_simd(word, instruction, refinement);
	} else if ((word & 0xdff00000) == 0xd2a00000) { /* movz and movk, for bits 16 to 30 */
		instruction->scrambled = 0;
		add(refinement, word & 1 << 29 ? EFFECT_ADD_CONSTANT : EFFECT_CONSTANT, rd, rd,
		    upper);
	} else if (word >> 28 == 0xd) {
		refinement->signing = (uint8_t)a64_signing(word);
	}
}

static void refine_riscv64_compressed(uint32_t half, struct refinement *refinement)
{
	const uint32_t high = rv_bits(half, 10, 3) << 3;

	if ((half & 0xe003) == 0x2002) /* c.fldsp */
		transfer_float(refinement, true, half >> 7, 3, RV_SP,
			       rv_bits(half, 12, 1) << 5 | rv_bits(half, 5, 2) << 3 |
				       rv_bits(half, 2, 3) << 6);
	else if ((half & 0xe003) == 0xa002) /* c.fsdsp */
		transfer_float(refinement, false, half >> 2, 3, RV_SP,
			       high | rv_bits(half, 7, 3) << 6);
	else if ((half & 0x6003) == 0x2000) /* c.fld, c.fsd */
		transfer_float(refinement, !(half & 0x8000), 8 + rv_bits(half, 2, 3), 3,
			       8 + rv_bits(half, 7, 3), high | rv_bits(half, 5, 2) << 6);
}

static void refine_riscv64(uint32_t word, const struct instruction *instruction,
			   struct refinement *refinement)
{
	const unsigned width = rv_bits(word, 12, 3);
	const unsigned base = rv_register(rv_bits(word, 15, 5));
	const bool is_scalar = width >= 1 && width <= 4;

	if ((word & 0x7f) == 0x07 && is_scalar)
		transfer_float(refinement, true, word >> 7, width, base,
			       sign_extend(word >> 20, 12));
	else if ((word & 0x7f) == 0x27 && is_scalar)
		transfer_float(refinement, false, word >> 20, width, base,
			       sign_extend(word >> 25 << 5 | rv_bits(word, 7, 5), 12));
	else if ((word & 0x73) == 0x43 || ((word & 0x7f) == 0x53 && !instruction->scrambled))
		scramble_float(refinement, word >> 7);
}

void refine(enum arch arch, struct bytes code, size_t offset, struct instruction *instruction,
	    struct refinement *refinement)
{
	refinement->scrambled = 0;
	refinement->signing = SIGNING_NONE;
	refinement->effect_count = 0;
	if (arch == ARCH_X86_64)
		refine_x86_64(code, offset, instruction, refinement);
	else if (arch == ARCH_AARCH64)
		refine_aarch64(load_u32(code.data + offset), instruction, refinement);
	else if (instruction->length == 2)
		refine_riscv64_compressed(load_u16(code.data + offset), refinement);
	else
		refine_riscv64(load_u32(code.data + offset), instruction, refinement);
}

static unsigned other_than(unsigned stack, unsigned a, unsigned b)
{
	return a == stack ? b : b == stack ? a : REGISTER_NONE;
}

unsigned refine_loop_limit(enum arch arch, struct bytes code, size_t branch_offset)
{
	const struct bytes branch = bytes_slice(code, branch_offset, 4);
	const uint32_t word = branch.data ? load_u32(branch.data) : 0;

	if (arch == ARCH_RISCV64) /* bne */
		return (word & 0x707f) == 0x1063
			       ? other_than(RV_SP, rv_bits(word, 15, 5), rv_bits(word, 20, 5))
			       : REGISTER_NONE;

	const struct bytes compare = bytes_slice(code, branch_offset - 4, 4);
	const uint32_t before = compare.data ? load_u32(compare.data) : 0;
	if (arch == ARCH_AARCH64) { /* cmp sp, x; perhaps str xzr, [sp]; b.ne */
		const struct bytes earlier = bytes_slice(code, branch_offset - 8, 4);
		const uint32_t test =
			before == 0xf90003ff && earlier.data ? load_u32(earlier.data) : before;

		return (test & 0xffe0ffff) == 0xeb2063ff && (word & 0xff00001f) == 0x54000001
			       ? a64_register(test, A64_RM)
			       : REGISTER_NONE;
	}
	/* cmp of two registers; jne */
	if ((before & 0xc0fdf800) != 0xc0394800 ||
	    !((word & 0xff) == 0x75 || (word & 0xffff) == 0x850f))
		return REGISTER_NONE;
	return other_than(RSP, (before >> 24 & 7) | (before >> 8 & X86_REX_B) << 3,
			  (before >> 27 & 7) | (before >> 8 & X86_REX_R) << 1);
}
