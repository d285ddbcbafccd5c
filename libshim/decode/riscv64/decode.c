/* What RV64 instructions do to the general registers. Vendors' extensions are not decoded. */
#include "decode/riscv64/compressed.h"
#include "decode/scan.h"

enum major_opcode {
	LOAD = 0x03,
	LOAD_FLOAT = 0x07,
	FENCE = 0x0f,
	IMMEDIATE = 0x13,
	AUIPC = 0x17,
	IMMEDIATE_32 = 0x1b,
	STORE = 0x23,
	STORE_FLOAT = 0x27,
	ATOMIC = 0x2f,
	REGISTERS = 0x33,
	LUI = 0x37,
	REGISTERS_32 = 0x3b,
	MULTIPLY_ADD = 0x43,
	MULTIPLY_SUBTRACT = 0x47,
	NEGATED_SUBTRACT = 0x4b,
	NEGATED_ADD = 0x4f,
	FLOAT = 0x53,
	VECTOR = 0x57,
	BRANCH = 0x63,
	JALR = 0x67,
	JAL = 0x6f,
	SYSTEM = 0x73,
	VECTOR_CRYPTO = 0x77,
};

enum {
	OPCODE_MASK = 0x7f,
	DOUBLEWORD = 3,
	NOP = 0x00000013,
	COMPRESSED_NOP = 0x0001,
	ECALL = 0x00000073,
	EBREAK = 0x00100073,
};

#define UNIMP 0xc0001073U

static unsigned rd(uint32_t word)
{
	return rv_bits(word, 7, 5);
}

static unsigned rs1(uint32_t word)
{
	return rv_bits(word, 15, 5);
}

static unsigned rs2(uint32_t word)
{
	return rv_bits(word, 20, 5);
}

static unsigned funct3(uint32_t word)
{
	return rv_bits(word, 12, 3);
}

static int64_t immediate(uint32_t word)
{
	return sign_extend(word >> 20, 12);
}

static int64_t upper_immediate(uint32_t word)
{
	return sign_extend(word & 0xfffff000, 32);
}

static int64_t branch_offset(uint32_t word)
{
	return sign_extend(rv_bits(word, 31, 1) << 12 | rv_bits(word, 7, 1) << 11 |
				   rv_bits(word, 25, 6) << 5 | rv_bits(word, 8, 4) << 1,
			   13);
}

static int64_t jump_offset(uint32_t word)
{
	return sign_extend(rv_bits(word, 31, 1) << 20 | rv_bits(word, 12, 8) << 12 |
				   rv_bits(word, 20, 1) << 11 | rv_bits(word, 21, 10) << 1,
			   21);
}

static void jump(struct instruction *instruction, unsigned link, int64_t displacement)
{
	instruction_set_flow(instruction, link == RV_ZERO ? FLOW_JUMP : FLOW_CALL, displacement);
	instruction->link = (uint8_t)rv_register(link);
}

/* auipc and the jalr that uses it are one far jump or call. */
static void decode_auipc(uint32_t word, struct bytes code, struct instruction *instruction)
{
	const uint32_t next = code.size >= 8 ? load_u32(code.data + 4) : 0;

	rv_scramble(instruction, rd(word));
	if ((next & 0x707f) == JALR && rs1(next) == rd(word) && rd(word) != RV_ZERO) {
		instruction->length = 8;
		jump(instruction, rd(next), upper_immediate(word) + immediate(next));
	}
}

/* Zba's sh1add to sh3add, with which clang moves by large offsets. */
static void add_shifted(uint32_t word, struct instruction *instruction)
{
	instruction_add(instruction, EFFECT_SHIFT_LEFT, REGISTER_TEMPORARY, rv_register(rs1(word)),
			funct3(word) / 2);
	instruction_add_indexed(instruction, EFFECT_ADD, rv_register(rd(word)),
				rv_register(rs2(word)), REGISTER_TEMPORARY);
}

static void decode_registers(uint32_t word, struct instruction *instruction)
{
	const unsigned operation = word >> 25 << 3 | funct3(word);

	if (operation == 0x000)
		rv_add(instruction, rd(word), rs1(word), rs2(word));
	else if (operation == 0x100 || operation == 0x007) /* sub, and */
		instruction_add_indexed(
			instruction, EFFECT_SUBTRACT, rv_register(rd(word)), rv_register(rs1(word)),
			operation == 0x100 ? rv_register(rs2(word)) : REGISTER_NONE);
	else if (operation == 0x082 || operation == 0x084 || operation == 0x086)
		add_shifted(word, instruction);
	else
		rv_scramble(instruction, rd(word));
}

static void decode_immediate(uint32_t word, struct instruction *instruction)
{
	if (funct3(word) == 0)
		rv_add_constant(instruction, rd(word), rs1(word), immediate(word));
	else if (funct3(word) == 1 && word >> 26 == 0) /* slli */
		instruction_add(instruction, EFFECT_SHIFT_LEFT, rv_register(rd(word)),
				rv_register(rs1(word)), rs2(word) | (word >> 20 & 32));
	else if (funct3(word) == 7) /* andi */
		instruction_add_indexed(instruction, EFFECT_ADD, rv_register(rd(word)),
					rv_register(rs1(word)), REGISTER_NONE);
	else
		rv_scramble(instruction, rd(word));
}

static bool sets_general_register(uint32_t word)
{
	const unsigned operation = word >> 27;

	/* Comparisons, conversions to integers, and moves. */
	if ((word & OPCODE_MASK) == FLOAT)
		return operation == 0x14 || operation == 0x18 || operation == 0x1c;
	/* vsetvl; vmv.x.s, vcpop and vfirst. */
	return funct3(word) == 7 || (funct3(word) == 2 && word >> 26 == 0x10);
}

static void decode_word(uint32_t word, struct bytes code, struct instruction *instruction)
{
	switch (word & OPCODE_MASK) {
	case LOAD:
		if (funct3(word) == DOUBLEWORD)
			instruction_add(instruction, EFFECT_LOAD, rv_register(rd(word)),
					rv_register(rs1(word)), immediate(word));
		else
			rv_scramble(instruction, rd(word));
		break;
	case STORE:
		if (funct3(word) == DOUBLEWORD)
			instruction_add(instruction, EFFECT_STORE, rv_register(rs2(word)),
					rv_register(rs1(word)),
					sign_extend(word >> 25 << 5 | rd(word), 12));
		break;
	case IMMEDIATE:
		decode_immediate(word, instruction);
		break;
	case REGISTERS:
		decode_registers(word, instruction);
		break;
	case LUI:
		instruction_add(instruction, EFFECT_CONSTANT, rv_register(rd(word)), REGISTER_NONE,
				upper_immediate(word));
		break;
	case AUIPC:
		decode_auipc(word, code, instruction);
		break;
	case BRANCH:
		instruction_set_flow(instruction,
				     (funct3(word) & 6) == 2 ? FLOW_INVALID : FLOW_BRANCH,
				     branch_offset(word));
		break;
	case JAL:
		jump(instruction, rd(word), jump_offset(word));
		break;
	case JALR:
		rv_jump_register(instruction, rd(word), rs1(word));
		break;
	case SYSTEM:
		instruction->flow = word == EBREAK || word == UNIMP ? FLOW_TRAP : FLOW_NEXT;
		instruction->enters_kernel = word == ECALL;
		rv_scramble(instruction, rd(word));
		break;
	case FLOAT:
	case VECTOR:
		rv_scramble(instruction, sets_general_register(word) ? rd(word) : RV_ZERO);
		break;
	case IMMEDIATE_32:
		if (funct3(word) == 0 && rs1(word) == rd(word))
			rv_add_word(instruction, rd(word), immediate(word));
		else
			rv_scramble(instruction, rd(word));
		break;
	case REGISTERS_32:
	case ATOMIC:
		rv_scramble(instruction, rd(word));
		break;
	case LOAD_FLOAT:
	case STORE_FLOAT:
	case FENCE:
	case MULTIPLY_ADD:
	case MULTIPLY_SUBTRACT:
	case NEGATED_SUBTRACT:
	case NEGATED_ADD:
	case VECTOR_CRYPTO:
		break;
	default:
		instruction->flow = FLOW_INVALID;
	}
}

static void decode(struct bytes code, struct instruction *instruction)
{
	instruction_start(instruction, (code.data[0] & 3) == 3 ? 4 : 2);
	if (code.size < instruction->length)
		instruction->flow = FLOW_INVALID;
	else if (instruction->length == 2)
		rv_decode_compressed(load_u16(code.data), instruction);
	else
		decode_word(load_u32(code.data), code, instruction);
}

static size_t padding(struct bytes code)
{
	if (code.size >= 4 && load_u32(code.data) == NOP)
		return 4;
	return code.size >= 2 && load_u16(code.data) <= COMPRESSED_NOP ? 2 : 0;
}

static enum call_convention convention(struct bytes code, size_t call_offset)
{
	/* jalr t0, 0(rs) */
	return bytes_hold(code, call_offset, 4) && (load_u32(code.data + call_offset) &
						    0xfff07fff) == (RV_T0 << 7 | JALR)
		       ? CALL_TLS_DESCRIPTOR
		       : CALL_ORDINARY;
}

static bool stub_slot(struct bytes code, uint64_t address, uint64_t *slot)
{
	/* auipc t3, upper; ld t3, lower(t3) */
	if (code.size < 8 || (load_u32(code.data) & 0xfff) != 0xe17 ||
	    (load_u32(code.data + 4) & 0xfffff) != 0xe3e03)
		return false;
	*slot = address + (uint64_t)(upper_immediate(load_u32(code.data)) +
				     immediate(load_u32(code.data + 4)));
	return true;
}

static const char *const register_names[] = {
	"zero", "ra", "sp", "gp", "tp",  "t0",  "t1", "t2", "s0", "s1", "a0",
	"a1",   "a2", "a3", "a4", "a5",  "a6",  "a7", "s2", "s3", "s4", "s5",
	"s6",   "s7", "s8", "s9", "s10", "s11", "t3", "t4", "t5", "t6",
};

const struct decoder decoder_riscv64 = {
	.stack_register = RV_SP,
	.frame_register = RV_S0,
	.link_register = RV_RA,
	.dwarf_stack_register = RV_SP,
	.dwarf_frame_register = RV_S0,
	.alignment = 2,
	.record_offset = -16,
	.leaf_record_offset = -8,
	.register_names = register_names,
	.decode = decode,
	.scan = events_scan_by_decoding,
	.padding = padding,
	.convention = convention,
	.stub_slot = stub_slot,
};
