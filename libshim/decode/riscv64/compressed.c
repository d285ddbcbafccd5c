#include "decode/riscv64/compressed.h"

/* The quadrant in the low bits, and above it bits 13 to 15. */
enum opcode {
	ADDI4SPN = 0x00,
	ADDI = 0x01,
	SLLI = 0x02,
	FLD = 0x04,
	ADDIW = 0x05,
	FLDSP = 0x06,
	LW = 0x08,
	LI = 0x09,
	LWSP = 0x0a,
	LD = 0x0c,
	LUI = 0x0d,
	LDSP = 0x0e,
	BYTES_AND_HALVES = 0x10,
	ARITHMETIC = 0x11,
	JUMP_MOVE_ADD = 0x12,
	FSD = 0x14,
	J = 0x15,
	FSDSP = 0x16,
	SW = 0x18,
	BEQZ = 0x19,
	SWSP = 0x1a,
	SD = 0x1c,
	BNEZ = 0x1d,
	SDSP = 0x1e,
};

/* A three-bit register field. */
static unsigned popular(uint32_t half, unsigned lowest)
{
	return 8 + rv_bits(half, lowest, 3);
}

static int64_t small_immediate(uint32_t half)
{
	return sign_extend(rv_bits(half, 12, 1) << 5 | rv_bits(half, 2, 5), 6);
}

static int64_t doubleword_offset(uint32_t half)
{
	return rv_bits(half, 10, 3) << 3 | rv_bits(half, 5, 2) << 6;
}

static int64_t jump_offset(uint32_t half)
{
	return sign_extend(rv_bits(half, 12, 1) << 11 | rv_bits(half, 11, 1) << 4 |
				   rv_bits(half, 9, 2) << 8 | rv_bits(half, 8, 1) << 10 |
				   rv_bits(half, 7, 1) << 6 | rv_bits(half, 6, 1) << 7 |
				   rv_bits(half, 3, 3) << 1 | rv_bits(half, 2, 1) << 5,
			   12);
}

static int64_t branch_offset(uint32_t half)
{
	return sign_extend(rv_bits(half, 12, 1) << 8 | rv_bits(half, 10, 2) << 3 |
				   rv_bits(half, 5, 2) << 6 | rv_bits(half, 3, 2) << 1 |
				   rv_bits(half, 2, 1) << 5,
			   9);
}

static void decode_address_in_stack(uint32_t half, struct instruction *instruction)
{
	const int64_t offset = rv_bits(half, 11, 2) << 4 | rv_bits(half, 7, 4) << 6 |
			       rv_bits(half, 6, 1) << 2 | rv_bits(half, 5, 1) << 3;

	if (offset != 0)
		rv_add_constant(instruction, popular(half, 2), RV_SP, offset);
	else
		instruction->flow = half == 0 ? FLOW_TRAP : FLOW_INVALID;
}

static void decode_upper(uint32_t half, struct instruction *instruction, unsigned reg)
{
	if (small_immediate(half) == 0)
		instruction->flow = reg % 2 == 1 && reg < 16 ? FLOW_NEXT : FLOW_INVALID; /* c.mop */
	else if (reg == RV_SP)
		rv_add_constant(instruction, RV_SP, RV_SP,
				sign_extend(rv_bits(half, 12, 1) << 9 | rv_bits(half, 6, 1) << 4 |
						    rv_bits(half, 5, 1) << 6 |
						    rv_bits(half, 3, 2) << 7 |
						    rv_bits(half, 2, 1) << 5,
					    10));
	else
		rv_add_constant(instruction, reg, RV_ZERO, small_immediate(half) * 4096);
}

static void decode_jump_move_add(uint32_t half, struct instruction *instruction, unsigned reg)
{
	const bool second_form = rv_bits(half, 12, 1);
	const unsigned source = rv_bits(half, 2, 5);

	if (source != RV_ZERO)
		rv_add(instruction, reg, second_form ? reg : RV_ZERO, source);
	else if (reg != RV_ZERO)
		rv_jump_register(instruction, second_form ? RV_RA : RV_ZERO, reg);
	else
		instruction->flow = second_form ? FLOW_TRAP : FLOW_INVALID;
}

void rv_decode_compressed(uint32_t half, struct instruction *instruction)
{
	const unsigned reg = rv_bits(half, 7, 5);

	switch ((enum opcode)(half >> 13 << 2 | (half & 3))) {
	case ADDI4SPN:
		decode_address_in_stack(half, instruction);
		break;
	case ADDI:
		rv_add_constant(instruction, reg, reg, small_immediate(half));
		break;
	case LI:
		rv_add_constant(instruction, reg, RV_ZERO, small_immediate(half));
		break;
	case LUI:
		decode_upper(half, instruction, reg);
		break;
	case SLLI:
		instruction_add(instruction, EFFECT_SHIFT_LEFT, rv_register(reg), rv_register(reg),
				small_immediate(half) & 63);
		break;
	case ADDIW:
		rv_add_word(instruction, reg, small_immediate(half));
		break;
	case LWSP:
		rv_scramble(instruction, reg);
		break;
	case LW:
		rv_scramble(instruction, popular(half, 2));
		break;
	case BYTES_AND_HALVES:
		instruction->flow = rv_bits(half, 12, 1) ? FLOW_INVALID : FLOW_NEXT;
		rv_scramble(instruction, rv_bits(half, 11, 1) ? RV_ZERO : popular(half, 2));
		break;
	case ARITHMETIC:
		rv_scramble(instruction, popular(half, 7));
		break;
	case LD:
		instruction_add(instruction, EFFECT_LOAD, popular(half, 2), popular(half, 7),
				doubleword_offset(half));
		break;
	case SD:
		instruction_add(instruction, EFFECT_STORE, popular(half, 2), popular(half, 7),
				doubleword_offset(half));
		break;
	case LDSP:
		instruction_add(instruction, EFFECT_LOAD, rv_register(reg), RV_SP,
				rv_bits(half, 12, 1) << 5 | rv_bits(half, 5, 2) << 3 |
					rv_bits(half, 2, 3) << 6);
		break;
	case SDSP:
		instruction_add(instruction, EFFECT_STORE, rv_register(rv_bits(half, 2, 5)), RV_SP,
				rv_bits(half, 10, 3) << 3 | rv_bits(half, 7, 3) << 6);
		break;
	case JUMP_MOVE_ADD:
		decode_jump_move_add(half, instruction, reg);
		break;
	case J:
		instruction_set_flow(instruction, FLOW_JUMP, jump_offset(half));
		break;
	case BEQZ:
	case BNEZ:
		instruction_set_flow(instruction, FLOW_BRANCH, branch_offset(half));
		break;
	case FLD:
	case FLDSP:
	case FSD:
	case FSDSP:
	case SW:
	case SWSP:
		break;
	}
}
