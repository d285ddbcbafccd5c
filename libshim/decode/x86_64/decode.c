/* What x86-64 instructions do to the general registers that they name, and to the stack. */
#include "decode/decoder.h"
#include "decode/x86_64/encoding.h"
#include "decode/x86_64/scan.h"

enum {
	RAX = 0,
	RSP = 4,
	RBP = 5,
	/* The reg field of opcodes 80 to 83, and bits 3 to 5 of the opcodes below 40. */
	OPERATION_ADD = 0,
	OPERATION_AND = 4,
	OPERATION_SUBTRACT = 5,
	OPERATION_COMPARE = 7,
};

static unsigned opcode_register(const struct x86_encoding *encoding)
{
	return (encoding->opcode & 7U) | x86_extension(encoding, X86_REX_B);
}

static void scramble(const struct x86_encoding *encoding, struct instruction *instruction,
		     unsigned reg)
{
	const bool high_byte = (encoding->attributes & X86_BYTE) && !encoding->rex;

	instruction->scrambled |= register_bit(high_byte ? reg & 3 : reg);
}

static void scramble_by_attributes(const struct x86_encoding *encoding,
				   struct instruction *instruction)
{
	unsigned writes = encoding->attributes;

	if (writes & X86_DEPENDS)
		writes = x86_dependent_writes(encoding->map, encoding->opcode, encoding->selector,
					      encoding->reg & 7);
	if (encoding->has_new_destination)
		writes = X86_WRITES_VVVV;
	if (writes & X86_WRITES_REG)
		scramble(encoding, instruction, encoding->reg);
	if ((writes & X86_WRITES_RM) && encoding->rm_is_register)
		scramble(encoding, instruction, encoding->rm);
	if (writes & X86_WRITES_VVVV)
		scramble(encoding, instruction, encoding->vvvv);
	if (writes & X86_WRITES_OPCODE)
		scramble(encoding, instruction, opcode_register(encoding));
}

static bool is_narrow(const struct x86_encoding *encoding)
{
	return encoding->has_66 && !(encoding->rex & X86_REX_W);
}

/* REGISTER_NONE pushes a value that is not followed. */
static void push(const struct x86_encoding *encoding, struct instruction *instruction, unsigned reg)
{
	if (!is_narrow(encoding))
		instruction_add(instruction, EFFECT_STORE,
				reg == REGISTER_NONE ? REGISTER_TEMPORARY : reg, RSP, -8);
	instruction_add(instruction, EFFECT_ADD_CONSTANT, RSP, RSP, is_narrow(encoding) ? -2 : -8);
}

static void pop(const struct x86_encoding *encoding, struct instruction *instruction, unsigned reg)
{
	if (is_narrow(encoding))
		instruction->scrambled |= register_bit(reg);
	else
		instruction_add(instruction, EFFECT_LOAD, reg, RSP, 0);
	if (reg != RSP)
		instruction_add(instruction, EFFECT_ADD_CONSTANT, RSP, RSP,
				is_narrow(encoding) ? 2 : 8);
}

static void exchange(struct instruction *instruction, unsigned a, unsigned b)
{
	instruction_add(instruction, EFFECT_ADD_CONSTANT, REGISTER_TEMPORARY, a, 0);
	instruction_add(instruction, EFFECT_ADD_CONSTANT, a, b, 0);
	instruction_add(instruction, EFFECT_ADD_CONSTANT, b, REGISTER_TEMPORARY, 0);
}

static void enter(const struct x86_encoding *encoding, struct instruction *instruction)
{
	const bool nested = encoding->immediate >> 16 != 0;

	push(encoding, instruction, RBP);
	instruction_add(instruction, EFFECT_ADD_CONSTANT, RBP, RSP, 0);
	if (nested)
		instruction_add_indexed(instruction, EFFECT_SUBTRACT, RSP, RSP, REGISTER_NONE);
	else
		instruction_add(instruction, EFFECT_ADD_CONSTANT, RSP, RSP, -encoding->immediate);
}

static void go_relative(const struct x86_encoding *encoding, struct instruction *instruction,
			enum flow flow)
{
	instruction_set_flow(instruction, flow, encoding->length + encoding->immediate);
}

/* Opcode ff. */
static bool decode_indirect(const struct x86_encoding *encoding, struct instruction *instruction)
{
	const unsigned operation = encoding->reg & 7;
	const bool far = operation == 3 || operation == 5;

	if (operation < 2)
		return false;
	if (operation == 7 || (far && encoding->rm_is_register)) {
		instruction->flow = FLOW_INVALID;
	} else if (operation == 6 && encoding->rm_is_register) {
		push(encoding, instruction, encoding->rm);
	} else if (operation == 6) {
		instruction_add(instruction, EFFECT_LOAD, REGISTER_TEMPORARY, encoding->rm,
				encoding->displacement);
		push(encoding, instruction, REGISTER_TEMPORARY);
	} else {
		instruction_set_flow(instruction,
				     operation < 4 ? FLOW_INDIRECT_CALL : FLOW_INDIRECT_JUMP,
				     (int64_t)encoding->length + encoding->displacement);
		instruction->through_slot = encoding->rip_relative;
		instruction->unusual = far;
	}
	return true;
}

/* Opcodes c6 and c7, which also hold the instructions of transactional memory. */
static bool decode_move_immediate(const struct x86_encoding *encoding,
				  struct instruction *instruction)
{
	if ((encoding->reg & 7) == 0)
		return false;
	if ((encoding->reg & 7) != 7 || !encoding->rm_is_register || (encoding->rm & 7) != 0)
		instruction->flow = FLOW_INVALID;
	else if (encoding->opcode == 0xc7)
		go_relative(encoding, instruction, FLOW_BRANCH);
	return true;
}

/* Each of the following returns false if the attributes say all about the instruction. */

static bool decode_stack(const struct x86_encoding *encoding, struct instruction *instruction)
{
	const unsigned opcode = encoding->opcode;

	if ((opcode & 0xf8) == 0x50) {
		push(encoding, instruction, opcode_register(encoding));
	} else if ((opcode & 0xf8) == 0x58) {
		pop(encoding, instruction, opcode_register(encoding));
	} else if (opcode == 0x68 || opcode == 0x6a || opcode == 0x9c) {
		push(encoding, instruction, REGISTER_NONE);
	} else if (opcode == 0x8f || opcode == 0x9d) {
		pop(encoding, instruction, encoding->rm_is_register ? encoding->rm : REGISTER_NONE);
	} else if (opcode == 0xc8) {
		enter(encoding, instruction);
	} else if (opcode == 0xc9) {
		instruction_add(instruction, EFFECT_ADD_CONSTANT, RSP, RBP, 0);
		pop(encoding, instruction, RBP);
	} else {
		return false;
	}
	return true;
}

static bool decode_control(const struct x86_encoding *encoding, struct instruction *instruction)
{
	static const uint8_t flows[256] = {
		[0xc2] = FLOW_RETURN, [0xc3] = FLOW_RETURN, [0xca] = FLOW_RETURN,
		[0xcb] = FLOW_RETURN, [0xcf] = FLOW_RETURN, [0xcc] = FLOW_TRAP,
		[0xf4] = FLOW_TRAP,   [0xe0] = FLOW_BRANCH, [0xe1] = FLOW_BRANCH,
		[0xe2] = FLOW_BRANCH, [0xe3] = FLOW_BRANCH, [0xe8] = FLOW_CALL,
		[0xe9] = FLOW_JUMP,   [0xeb] = FLOW_JUMP,
	};
	const enum flow flow =
		(encoding->opcode & 0xf0) == 0x70 ? FLOW_BRANCH : flows[encoding->opcode];

	go_relative(encoding, instruction, flow);
	return flow != FLOW_NEXT;
}

/* Arithmetic that may keep a pointer to the stack one. Masking moves it by an unknown amount. */
static bool decode_arithmetic(const struct x86_encoding *encoding, struct instruction *instruction)
{
	const unsigned opcode = encoding->opcode;
	const bool immediate = opcode == 0x81 || opcode == 0x83;
	const unsigned operation = immediate ? encoding->reg & 7U : opcode >> 3;
	const bool to_rm = immediate || (opcode & 7) == 1;
	const unsigned reg = to_rm ? encoding->rm : encoding->reg;

	if (!(immediate || (opcode < 0x40 && (opcode & 5) == 1)) ||
	    (to_rm && !encoding->rm_is_register))
		return false;
	if (immediate && (operation == OPERATION_ADD || operation == OPERATION_SUBTRACT))
		instruction_add(instruction, EFFECT_ADD_CONSTANT, reg, reg,
				operation == OPERATION_ADD ? encoding->immediate
							   : -encoding->immediate);
	else if (operation == OPERATION_ADD || operation == OPERATION_SUBTRACT ||
		 operation == OPERATION_AND)
		instruction_add_indexed(instruction, EFFECT_ADD, reg, reg, REGISTER_NONE);
	return instruction->effect_count != 0;
}

static bool decode_wide(const struct x86_encoding *encoding, struct instruction *instruction)
{
	const unsigned opcode = encoding->opcode;
	const unsigned reg = encoding->reg;
	const unsigned rm = encoding->rm;

	if (opcode == 0x89 && encoding->rm_is_register)
		instruction_add(instruction, EFFECT_ADD_CONSTANT, rm, reg, 0);
	else if (opcode == 0x89)
		instruction_add(instruction, EFFECT_STORE, reg, rm, encoding->displacement);
	else if (opcode == 0x8b)
		instruction_add(instruction,
				encoding->rm_is_register ? EFFECT_ADD_CONSTANT : EFFECT_LOAD, reg,
				rm, encoding->displacement);
	else if (opcode == 0x8d && encoding->rip_relative)
		instruction_add(instruction, EFFECT_ADDRESS, reg, REGISTER_NONE,
				(int64_t)encoding->length + encoding->displacement);
	else if (opcode == 0x8d && rm != REGISTER_NONE)
		instruction_add(instruction, EFFECT_ADD_CONSTANT, reg, rm, encoding->displacement);
	else if (opcode == 0x87 && encoding->rm_is_register)
		exchange(instruction, reg, rm);
	else if (opcode > 0x90 && opcode < 0x98)
		exchange(instruction, RAX, opcode_register(encoding));
	else
		return decode_arithmetic(encoding, instruction);
	return true;
}

/* xor, sub or mov. Constants are not followed otherwise. */
static bool clears_frame_register(const struct x86_encoding *encoding)
{
	const unsigned opcode = encoding->opcode;

	if (is_narrow(encoding))
		return false;
	if ((opcode & 0xf8) == 0xb8)
		return opcode_register(encoding) == RBP && encoding->immediate == 0;
	return encoding->rm_is_register && encoding->rm == RBP && encoding->reg == RBP &&
	       ((opcode & ~2U) == 0x31 || (opcode & ~2U) == 0x29);
}

static bool decode_plain(const struct x86_encoding *encoding, struct instruction *instruction)
{
	const unsigned opcode = encoding->opcode;

	if (opcode == 0xff)
		return decode_indirect(encoding, instruction);
	if (opcode == 0xa1 && encoding->has_rex2) { /* jmpabs */
		instruction->flow = FLOW_INDIRECT_JUMP;
		return true;
	}
	if (encoding->attributes & X86_SPECIAL)
		return decode_control(encoding, instruction) || decode_stack(encoding, instruction);
	if (opcode == 0xc6 || opcode == 0xc7)
		return decode_move_immediate(encoding, instruction);
	if ((opcode & 0xfc) == 0x80 && (encoding->reg & 7) == OPERATION_COMPARE)
		return true;
	if (opcode == 0x8d && encoding->rm_is_register) {
		instruction->flow = FLOW_INVALID;
		return true;
	}
	if (clears_frame_register(encoding)) {
		instruction_add(instruction, EFFECT_CONSTANT, RBP, REGISTER_NONE, 0);
		return true;
	}
	return (encoding->rex & X86_REX_W) && decode_wide(encoding, instruction);
}

static bool decode_0f(const struct x86_encoding *encoding, struct instruction *instruction)
{
	const unsigned opcode = encoding->opcode;

	if ((opcode & 0xf0) == 0x80)
		go_relative(encoding, instruction, FLOW_BRANCH);
	else if (opcode == 0x0b || opcode == 0xb9 || opcode == 0xff) /* ud2, ud1, ud0 */
		instruction->flow = FLOW_TRAP;
	else if (opcode == 0x07 || opcode == 0x34 || opcode == 0x35) /* to and from the kernel */
		instruction->flow = FLOW_RETURN;
	else if (opcode == 0x05)
		instruction->enters_kernel = true;
	else if (opcode == 0xa0 || opcode == 0xa8)
		push(encoding, instruction, REGISTER_NONE);
	else if (opcode == 0xa1 || opcode == 0xa9)
		pop(encoding, instruction, REGISTER_NONE);
	else
		return false;
	return true;
}

/* APX's forms of the integer instructions. */
static bool decode_promoted(const struct x86_encoding *encoding, struct instruction *instruction)
{
	const unsigned opcode = encoding->opcode;
	const unsigned operation = encoding->reg & 7;

	if (opcode == 0x8f) { /* pop2 */
		instruction_add(instruction, EFFECT_LOAD, encoding->vvvv, RSP, 0);
		instruction_add(instruction, EFFECT_LOAD, encoding->rm, RSP, 8);
		instruction_add(instruction, EFFECT_ADD_CONSTANT, RSP, RSP, 16);
		return true;
	}
	if (opcode == 0xff && operation == 6) { /* push2 */
		push(encoding, instruction, encoding->vvvv);
		push(encoding, instruction, encoding->rm);
		return true;
	}
	if ((opcode & 0xfc) == 0x80 && operation == OPERATION_COMPARE)
		return true;
	return !encoding->has_new_destination && (encoding->rex & X86_REX_W) &&
	       decode_arithmetic(encoding, instruction);
}

/* Pushes, pops and moves between registers are most of what is decoded fully. */
static bool decode_prologue(struct bytes code, struct instruction *instruction)
{
	const uint8_t rex = (code.data[0] & 0xf0) == 0x40 && code.size > 1 ? code.data[0] : 0;
	const struct x86_encoding encoding = { .opcode = code.data[rex != 0], .rex = rex };

	if ((encoding.opcode & 0xf0) == 0x50) {
		instruction_start(instruction, rex ? 2 : 1);
		return decode_stack(&encoding, instruction);
	}
	if (encoding.opcode != 0x89 || !(rex & X86_REX_W) || code.size < 3 || code.data[2] < 0xc0)
		return false;
	instruction_start(instruction, 3);
	instruction_add(instruction, EFFECT_ADD_CONSTANT,
			(code.data[2] & 7U) | x86_extension(&encoding, X86_REX_B),
			(code.data[2] >> 3 & 7U) | x86_extension(&encoding, X86_REX_R), 0);
	return true;
}

/* So are branches, jumps and calls without a prefix, where paths are followed. */
static bool decode_relative(struct bytes code, struct instruction *instruction)
{
	const uint8_t first = code.data[0];
	struct x86_encoding encoding;

	if (code.size < 6)
		return false;
	if ((first & 0xf0) == 0x70 || first == 0xeb)
		encoding = (struct x86_encoding){ .opcode = first,
						  .length = 2,
						  .immediate = sign_extend(code.data[1], 8) };
	else if ((first & 0xfe) == 0xe8)
		encoding = (struct x86_encoding){ .opcode = first,
						  .length = 5,
						  .immediate = sign_extend(load_u32(code.data + 1),
									   32) };
	else if (first == 0x0f && (code.data[1] & 0xf0) == 0x80)
		encoding = (struct x86_encoding){ .opcode = 0x70,
						  .length = 6,
						  .immediate = sign_extend(load_u32(code.data + 2),
									   32) };
	else
		return false;
	instruction_start(instruction, encoding.length);
	return decode_control(&encoding, instruction);
}

static void decode(struct bytes code, struct instruction *instruction)
{
	struct x86_encoding encoding;

	if (decode_prologue(code, instruction) || decode_relative(code, instruction))
		return;
	if (!x86_parse(code, &encoding)) {
		instruction_start(instruction, 1);
		instruction->flow = FLOW_INVALID;
		return;
	}
	instruction_start(instruction, encoding.length);
	instruction->unusual = (encoding.attributes & X86_UNUSUAL) ||
			       (encoding.length == 2 && load_u16(code.data) == 0);
	if (encoding.map == X86_MAP_PLAIN && decode_plain(&encoding, instruction))
		return;
	if (encoding.map == X86_MAP_0F && decode_0f(&encoding, instruction))
		return;
	if (encoding.map == X86_MAP_APX && decode_promoted(&encoding, instruction))
		return;
	scramble_by_attributes(&encoding, instruction);
}

/* Of the forms that assemblers pad with, after the prefixes. 0 for any other instruction. */
static size_t nop_length(struct bytes code)
{
	static const uint8_t by_modrm[256] = {
		[0x00] = 3, [0x40] = 4, [0x44] = 5, [0x80] = 7, [0x84] = 8
	};

	if (code.size >= 3 && code.data[0] == 0x0f && code.data[1] == 0x1f)
		return by_modrm[code.data[2]];
	return code.size != 0 && code.data[0] == 0x90;
}

static size_t padding(struct bytes code)
{
	const uint8_t first = code.data[0];
	size_t start = 0;

	if (first == 0x90 || first == 0xcc)
		return 1;
	if (first == 0)
		return code.size >= 2 && code.data[1] == 0 ? 2 : 0;
	while (start < code.size - 1 && start < X86_LONGEST &&
	       (code.data[start] == 0x66 || code.data[start] == 0x2e))
		start++;

	const size_t length = start + nop_length(bytes_from(code, start));
	return length > start && length <= code.size && length <= X86_LONGEST ? length : 0;
}

/* The sizes of the frame and of the arguments go to __morestack in r10d and r11d. */
static bool follows_split_stack_sizes(struct bytes code, size_t call_offset)
{
	const struct bytes move = bytes_slice(code, call_offset - 6, 6);

	return bytes_start_with(move, "\x41\xba") || bytes_start_with(move, "\x41\xbb") ||
	       bytes_start_with(bytes_slice(code, call_offset - 3, 3), "\x45\x31\xdb");
}

/* push %r10, perhaps after endbr64. */
static bool starts_by_saving_chain(struct bytes code)
{
	return bytes_start_with(code, "\x41\x52") ||
	       bytes_start_with(code, "\xf3\x0f\x1e\xfa\x41\x52");
}

static enum call_convention convention(struct bytes code, size_t call_offset)
{
	const struct bytes call = bytes_from(code, call_offset);

	if (bytes_start_with(call, "\xff\x10")) /* call *(%rax) */
		return CALL_TLS_DESCRIPTOR_IF_RELOCATED;
	/* The large code model calls its helpers through r10 or r11, as nothing else does. */
	if (bytes_start_with(call, "\x41\xff\xd2\x41\x5a") && starts_by_saving_chain(code))
		return CALL_FAR_PROFILER_AFTER_SAVING_CHAIN;
	if (bytes_start_with(call, "\x41\xff\xd2") || bytes_start_with(call, "\x41\xff\xd3"))
		return bytes_start_with(bytes_from(call, 3), "\xc3") ? CALL_SPLIT_STACK
								     : CALL_FAR_PROFILER;
	if (call.size > 5 && call.data[0] == 0xe8 && call.data[5] == 0xc3 &&
	    follows_split_stack_sizes(code, call_offset))
		return CALL_SPLIT_STACK;
	if (bytes_start_with(bytes_from(call, 5), "\xf3\x90\x0f\xae\xe8")) /* pause; lfence */
		return CALL_RETPOLINE;
	if (bytes_start_with(bytes_slice(code, call_offset - 2, 2), "\x41\x52")) /* push %r10 */
		return CALL_AFTER_SAVING_CHAIN;
	return CALL_ORDINARY;
}

static bool stub_slot(struct bytes code, uint64_t address, uint64_t *slot)
{
	/* The jump may follow endbr64 and, from mold, the stub's number. */
	for (size_t offset = 0, count = 0; offset < code.size && count < 3; count++) {
		struct instruction instruction;

		decode((struct bytes){ code.data + offset, code.size - offset }, &instruction);
		if (instruction.flow != FLOW_NEXT) {
			*slot = address + offset + (uint64_t)instruction.displacement;
			return instruction.flow == FLOW_INDIRECT_JUMP && instruction.through_slot;
		}
		offset += instruction.length;
	}
	return false;
}

static const char *const register_names[] = {
	"rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi", "r8",  "r9",  "r10",
	"r11", "r12", "r13", "r14", "r15", "r16", "r17", "r18", "r19", "r20", "r21",
	"r22", "r23", "r24", "r25", "r26", "r27", "r28", "r29", "r30", "r31",
};

static const uint8_t dwarf_registers[] = {
	0, 2, 1, 3, 6, 7, RBP, RSP, 8, 9, 10, 11, 12, 13, 14, 15
};

const struct decoder decoder_x86_64 = {
	.stack_register = RSP,
	.frame_register = RBP,
	.link_register = REGISTER_NONE,
	.dwarf_stack_register = 7,
	.dwarf_frame_register = 6,
	.alignment = 1,
	.register_names = register_names,
	.dwarf_registers = dwarf_registers,
	.decode = decode,
	.scan = x86_scan,
	.padding = padding,
	.convention = convention,
	.stub_slot = stub_slot,
};
