/* What AArch64 instructions do to the general registers, by the classes of Arm's manual. */
#include "decode/aarch64/memory.h"
#include "decode/aarch64/scan.h"

#define NOP 0xd503201fU

/* Fields that name a register which the instruction sets to something that is not followed. */
enum writes {
	WRITES_NOTHING,
	WRITES_RD,
	WRITES_RD_OR_SP,
};

struct class
{
	uint32_t mask;
	uint32_t value;
	enum writes writes;
	void (*decode)(uint32_t word, struct instruction *instruction);
};

static void scramble_rd(uint32_t word, struct instruction *instruction)
{
	instruction->scrambled = register_bit(a64_register(word, A64_RD));
}

static void scramble_pair(uint32_t word, struct instruction *instruction)
{
	instruction->scrambled = (3U << a64_bits(word, A64_RD, 5)) & ~register_bit(A64_SP);
}

static void add_immediate(uint32_t word, struct instruction *instruction)
{
	const int64_t amount = (int64_t)a64_bits(word, 10, 12) << (12 * a64_bits(word, 22, 1));

	instruction_add(instruction, EFFECT_ADD_CONSTANT, a64_bits(word, A64_RD, 5),
			a64_bits(word, A64_RN, 5), a64_bits(word, 30, 1) ? -amount : amount);
}

static void add_extended(uint32_t word, struct instruction *instruction)
{
	const bool unscaled = (word & 0x7c00) == 0x6000;

	instruction_add_indexed(instruction, a64_bits(word, 30, 1) ? EFFECT_SUBTRACT : EFFECT_ADD,
				a64_bits(word, A64_RD, 5), a64_bits(word, A64_RN, 5),
				unscaled ? a64_register(word, A64_RM) : REGISTER_NONE);
}

static void mask_immediate(uint32_t word, struct instruction *instruction)
{
	instruction_add_indexed(instruction, EFFECT_ADD, a64_bits(word, A64_RD, 5),
				a64_register(word, A64_RN), REGISTER_NONE);
}

/* Any fixed length keeps two places equal that are equal with the real one. */
static void add_vector_lengths(uint32_t word, struct instruction *instruction)
{
	const int64_t pretended_length = a64_bits(word, 22, 1) ? 1 << 17 : 1 << 20;

	instruction_add(instruction, EFFECT_ADD_CONSTANT, a64_bits(word, A64_RD, 5),
			a64_bits(word, A64_RM, 5), sign_extend(word >> 5, 6) * pretended_length);
}

static void move_register(uint32_t word, struct instruction *instruction)
{
	const unsigned source = a64_register(word, A64_RM);

	instruction_add(instruction,
			source == REGISTER_NONE ? EFFECT_CONSTANT : EFFECT_ADD_CONSTANT,
			a64_register(word, A64_RD), source, 0);
}

static void move_constant(uint32_t word, struct instruction *instruction)
{
	instruction_add(instruction, EFFECT_CONSTANT, a64_register(word, A64_RD), REGISTER_NONE,
			a64_bits(word, 5, 16));
}

static void branch_26(uint32_t word, struct instruction *instruction)
{
	const bool links = word >> 31;

	instruction_set_flow(instruction, links ? FLOW_CALL : FLOW_JUMP, sign_extend(word, 26) * 4);
	instruction->link = links ? A64_LR : REGISTER_NONE;
}

static void branch_19(uint32_t word, struct instruction *instruction)
{
	const bool always = (word & 0xff00000e) == 0x5400000e;

	instruction_set_flow(instruction, always ? FLOW_JUMP : FLOW_BRANCH,
			     sign_extend(word >> 5, 19) * 4);
}

static void branch_14(uint32_t word, struct instruction *instruction)
{
	instruction_set_flow(instruction, FLOW_BRANCH, sign_extend(word >> 5, 14) * 4);
}

static void branch_9(uint32_t word, struct instruction *instruction)
{
	instruction_set_flow(instruction, FLOW_BRANCH, sign_extend(word >> 5, 9) * 4);
}

static void return_authenticated(uint32_t word, struct instruction *instruction)
{
	(void)word;
	instruction->flow = FLOW_RETURN;
}

static void enter_kernel(uint32_t word, struct instruction *instruction)
{
	(void)word;
	instruction->enters_kernel = true;
}

static void branch_register(uint32_t word, struct instruction *instruction)
{
	static const uint8_t flows[8] = {
		FLOW_INDIRECT_JUMP, FLOW_INDIRECT_CALL, FLOW_RETURN,  FLOW_INVALID,
		FLOW_RETURN,        FLOW_RETURN,        FLOW_INVALID, FLOW_INVALID,
	};

	instruction->flow = flows[a64_bits(word, 21, 3)];
	/* `ret` through another register is how hardened code jumps. */
	if ((word & 0xfffffc1f) == 0xd65f0000 && a64_bits(word, A64_RN, 5) != A64_LR)
		instruction->flow = FLOW_INDIRECT_JUMP;
	instruction->link = instruction->flow == FLOW_INDIRECT_CALL ? A64_LR : REGISTER_NONE;
}

static void trap(uint32_t word, struct instruction *instruction)
{
	(void)word;
	instruction->flow = FLOW_TRAP;
}

static void invalid(uint32_t word, struct instruction *instruction)
{
	(void)word;
	instruction->flow = FLOW_INVALID;
}

/* In each table the first match wins, and the last row matches all. */

static const struct class immediate_classes[] = {
	{ 0xbf800000, 0x91000000, 0, add_immediate },
	{ 0x1fc00000, 0x11c00000, WRITES_RD, NULL },       /* smax, umin */
	{ 0x3f000000, 0x11000000, WRITES_RD_OR_SP, NULL }, /* 32-bit, and with tags */
	{ 0x7fe00000, 0x52800000, 0, move_constant },
	{ 0xff800000, 0x92000000, 0, mask_immediate },
	{ 0x7f800000, 0x72000000, WRITES_RD, NULL },       /* ands */
	{ 0x1f800000, 0x12000000, WRITES_RD_OR_SP, NULL }, /* and, orr, eor */
	{ 0, 0, WRITES_RD, NULL },
};

static const struct class register_classes[] = {
	{ 0xffe0ffe0, 0xaa0003e0, 0, move_register },
	{ 0xbfe00000, 0x8b200000, 0, add_extended },
	{ 0x3fe00000, 0x0b200000, WRITES_RD_OR_SP, NULL },
	{ 0x1fe00000, 0x1a400000, WRITES_NOTHING, NULL },  /* ccmp */
	{ 0x3fe00c00, 0x3a000400, WRITES_NOTHING, NULL },  /* rmif */
	{ 0x3fe00c00, 0x3a000800, WRITES_NOTHING, NULL },  /* setf */
	{ 0xffe0fc00, 0x9ac01000, WRITES_RD_OR_SP, NULL }, /* irg */
	{ 0xbfe0e000, 0x9a002000, WRITES_RD_OR_SP, NULL }, /* addpt */
	/* Signing the return address, or checking or stripping that, leaves it the return address.
	 */
	{ 0xffff001f, 0xdac1001e, WRITES_NOTHING, NULL },
	{ 0, 0, WRITES_RD, NULL },
};

static const struct class control_classes[] = {
	{ 0x7c000000, 0x14000000, 0, branch_26 },
	{ 0xff000000, 0x54000000, 0, branch_19 },
	{ 0xffc0001f, 0x5500001f, 0, return_authenticated },
	{ 0x7e000000, 0x74000000, 0, branch_9 },
	{ 0x7e000000, 0x34000000, 0, branch_19 },
	{ 0x7e000000, 0x36000000, 0, branch_14 },
	{ 0xfe1f0000, 0xd61f0000, 0, branch_register },
	{ 0xffe00000, 0xd4000000, 0, enter_kernel },
	{ 0xff000000, 0xd4000000, 0, trap },
	/* Hints too: signing the return address leaves it the return address. */
	{ 0xffe00000, 0xd5000000, WRITES_NOTHING, NULL },
	{ 0xffe00000, 0xd5200000, WRITES_RD, NULL },      /* mrs */
	{ 0xffe00000, 0xd5400000, WRITES_NOTHING, NULL }, /* msrr, sysp */
	{ 0xfff00001, 0xd5700000, 0, scramble_pair },     /* mrrs */
	{ 0, 0, 0, invalid },
};

static const struct class simd_classes[] = {
	{ 0x5f26fc00, 0x1e220000, WRITES_NOTHING, NULL }, /* scvtf, ucvtf */
	{ 0x5f3cfc00, 0x1e340000, WRITES_NOTHING, NULL }, /* fcvtms, fcvtzs between vectors */
	{ 0x5f3efc00, 0x1e3c0000, WRITES_NOTHING, NULL }, /* scvtf, the same */
	{ 0x5f27fc00, 0x1e270000, WRITES_NOTHING, NULL }, /* fmov from a general register */
	{ 0x5f20fc00, 0x1e200000, WRITES_RD, NULL },      /* fcvt, fmov to one */
	{ 0x5f3e0000, 0x1e180000, WRITES_RD, NULL },      /* fcvtz, fixed-point */
	{ 0xbfe0ec00, 0x0e002c00, WRITES_RD, NULL },      /* smov, umov */
	{ 0xd0000000, 0x80000000, 0, invalid },
	{ 0xd0000000, 0xd0000000, 0, invalid },
	{ 0, 0, WRITES_NOTHING, NULL },
};

static const struct class sve_classes[] = {
	{ 0xffa0f000, 0x04205000, 0, add_vector_lengths },
	{ 0xfffff000, 0x04bf5000, WRITES_RD, NULL }, /* rdvl */
	{ 0xff20e000, 0x0420e000, WRITES_RD, NULL }, /* cntb, incb, sqincb */
	{ 0xff3ee000, 0x0520a000, WRITES_RD, NULL }, /* lasta */
	{ 0xff3ee000, 0x0530a000, WRITES_RD, NULL }, /* clasta */
	{ 0xff38c000, 0x25208000, WRITES_RD, NULL }, /* cntp */
	{ 0xff38f800, 0x25288800, WRITES_RD, NULL }, /* incp, sqincp */
	{ 0, 0, WRITES_NOTHING, NULL },
};

static const struct class other_classes[] = {
	{ 0xffff0000, 0x00000000, 0, trap },              /* udf */
	{ 0xffff9c00, 0xc04c0000, WRITES_RD, NULL },      /* movt */
	{ 0x9e000000, 0x80000000, WRITES_NOTHING, NULL }, /* SME */
	{ 0, 0, 0, invalid },
};

static const struct class memory_classes[] = {
	{ 0, 0, 0, a64_decode_memory },
};

/* By bits 25 to 28. */
static const struct class *const groups[16] = {
	other_classes,     other_classes,     sve_classes,     other_classes,
	memory_classes,    register_classes,  memory_classes,  simd_classes,
	immediate_classes, immediate_classes, control_classes, control_classes,
	memory_classes,    register_classes,  memory_classes,  simd_classes,
};

static void decode(struct bytes code, struct instruction *instruction)
{
	instruction_start(instruction, 4);
	if (code.size < 4) {
		instruction->flow = FLOW_INVALID;
		return;
	}

	const uint32_t word = load_u32(code.data);
	const struct class *class = groups[a64_bits(word, 25, 4)];
	while ((word & class->mask) != class->value)
		class ++;

	if (class->decode)
		class->decode(word, instruction);
	else if (class->writes == WRITES_RD)
		scramble_rd(word, instruction);
	else if (class->writes == WRITES_RD_OR_SP)
		instruction->scrambled = register_bit(a64_bits(word, A64_RD, 5));
}

static uint32_t word_at(struct bytes code, size_t offset)
{
	return bytes_hold(code, offset, 4) ? load_u32(code.data + offset) : UINT32_MAX;
}

static size_t padding(struct bytes code)
{
	const uint32_t word = word_at(code, 0);
	/* Zeros, lld's filler, and the barriers sb, dsb and isb that hardened code has after jumps.
	 */
	static const uint32_t fillers[] = {
		NOP, 0, 0xd4d4d4d4, 0xd50330ff, 0xd5033f9f, 0xd5033fdf
	};

	for (size_t i = 0; i < ARRAY_SIZE(fillers); i++) {
		if (word == fillers[i])
			return 4;
	}
	return 0;
}

static enum call_convention convention(struct bytes code, size_t call_offset)
{
	/* ldr xN, [x0, #descriptor]; add x0, x0, #descriptor; blr xN */
	const uint32_t load = word_at(code, call_offset - 8);
	const uint32_t add = word_at(code, call_offset - 4);
	const uint32_t call = word_at(code, call_offset);

	if ((load & 0xffc003e0) == 0xf9400000 && (add & 0xffc003ff) == 0x91000000 &&
	    call == (0xd63f0000 | a64_bits(load, A64_RD, 5) << A64_RN) &&
	    a64_bits(load, 10, 12) * 8 == a64_bits(add, 10, 12))
		return CALL_TLS_DESCRIPTOR;
	return CALL_ORDINARY;
}

static bool stub_slot(struct bytes code, uint64_t address, uint64_t *slot)
{
	/* [bti c;] adrp x16, page; ldr x17, [x16, #offset] */
	const size_t start = word_at(code, 0) == 0xd503245f ? 4 : 0;
	const uint32_t page = word_at(code, start);
	const uint32_t load = word_at(code, start + 4);
	const int64_t pages = sign_extend(a64_bits(page, 5, 19) << 2 | a64_bits(page, 29, 2), 21);

	*slot = ((address + start) & ~UINT64_C(0xfff)) + (uint64_t)(pages * 4096) +
		(uint64_t)a64_bits(load, 10, 12) * 8;
	return (page & 0x9f00001f) == 0x90000010 && (load & 0xffc003ff) == 0xf9400211;
}

static const char *const register_names[] = {
	"x0",  "x1",  "x2",  "x3",  "x4",  "x5",  "x6",  "x7",  "x8",  "x9",  "x10",
	"x11", "x12", "x13", "x14", "x15", "x16", "x17", "x18", "x19", "x20", "x21",
	"x22", "x23", "x24", "x25", "x26", "x27", "x28", "x29", "x30", "sp",
};

const struct decoder decoder_aarch64 = {
	.stack_register = A64_SP,
	.frame_register = A64_FP,
	.link_register = A64_LR,
	.dwarf_stack_register = A64_SP,
	.dwarf_frame_register = A64_FP,
	.alignment = 4,
	.unwinds_from_stack = true,
	.has_veneers = true,
	.callee_saved = 0x3ff80000, /* x19 to x29 */
	.register_names = register_names,
	.decode = decode,
	.scan = a64_scan,
	.padding = padding,
	.convention = convention,
	.stub_slot = stub_slot,
};
