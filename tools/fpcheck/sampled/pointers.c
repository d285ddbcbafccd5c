#include "sampled/pointers.h"

#include <stdlib.h>

#include "base/reader.h"
#include "decode/decoders.h"

enum {
	POINTER_SIZE = 8,
	/* From taking an address to its use, in instructions. */
	LONGEST_SETUP = 16,
};

static const struct {
	uint8_t first;
	uint32_t all;
} arguments[] = {
	[ARCH_X86_64] = { 7, 0x3c6 },
	[ARCH_AARCH64] = { 0, 0xff },
	[ARCH_RISCV64] = { 10, 0xff << 10 },
};

/* Of the x86-64 instructions that matter here, and that the decoder has no effects for. */
enum opcode {
	COMPARE = 0x39,
	COMPARE_REVERSED = 0x3b,
	LOAD_ADDRESS = 0x8d,
	INDIRECT = 0xff,
	STORE_VECTOR = 0x0f11,
	STORE_ALIGNED_VECTOR = 0x0f29,
	JOIN_VECTORS = 0x0f6c,
	MOVE_TO_VECTOR = 0x0f6e,
};

struct operands {
	unsigned opcode; /* 0 on other architectures */
	unsigned reg;
	unsigned other; /* a register, or an address's base; REGISTER_NONE with an index */
	bool is_memory;
	int32_t offset;
};

/* [66 or 3e] [REX] [0f] opcode ModRM [SIB] [displacement] */
static struct operands x86_64_operands(const struct image *image, struct bytes code)
{
	struct reader reader = { .bytes = code };
	uint64_t byte = reader_number(&reader, 1);

	if (image->arch != ARCH_X86_64)
		return (struct operands){ 0 };
	byte = byte == 0x66 || byte == 0x3e ? reader_number(&reader, 1) : byte;

	const unsigned rex = (byte & 0xf0) == 0x40 ? (unsigned)byte : 0;
	byte = rex ? reader_number(&reader, 1) : byte;

	const unsigned opcode =
		(unsigned)(byte == 0x0f ? 0x0f00 | reader_number(&reader, 1) : byte);
	const unsigned modrm = (unsigned)reader_number(&reader, 1);
	const unsigned mode = modrm >> 6;
	const bool has_index =
		mode != 3 && (modrm & 7) == 4 && (reader_number(&reader, 1) != 0x24 || (rex & 2));
	const unsigned size = mode == 1 ? 1 : 4;
	return (struct operands){
		.opcode = opcode,
		.reg = (modrm >> 3 & 7) | (rex & 4) << 1,
		.other = has_index || (modrm & 0xc7) == 5 ? REGISTER_NONE
							  : (modrm & 7) | (rex & 1) << 3,
		.is_memory = mode != 3,
		.offset = mode == 1 || mode == 2
				  ? (int32_t)sign_extend(reader_number(&reader, size), 8 * size)
				  : 0,
	};
}

static struct held loaded_from(struct held base, int64_t offset)
{
	if (base.object && !base.is_method && offset % POINTER_SIZE == 0 &&
	    (uint64_t)offset / POINTER_SIZE < PLAIN_CALL_BIT)
		return (struct held){ 0, base.object, true, (uint8_t)(offset / POINTER_SIZE),
				      false };
	return (struct held){ .object = offset == 0 ? base.number : 0 };
}

/* Numbers are given only to the values that are used. */
static struct held use(struct pointer_tracker *tracker, unsigned reg)
{
	struct held *held = &tracker->now.registers[reg];

	if (!held->number && reg != REGISTER_NONE)
		held->number = ++tracker->last_number;
	return *held;
}

static void forget(struct holdings *holdings, uint32_t registers)
{
	for (; registers; registers &= registers - 1)
		holdings->registers[__builtin_ctz(registers)] = (struct held){ 0 };
}

/* gcc compares a method with its likeliest target, and makes the call itself out of line. */
static void note_branch(struct pointer_tracker *tracker, uint64_t target)
{
	for (unsigned reg = 0; reg < REGISTER_TEMPORARY; reg++) {
		if (!tracker->now.registers[reg].is_method)
			continue;

		void **known = hash_table_place(&tracker->at_branch_targets, HASH_KEY(target));
		if (!*known)
			*known = memcpy(memory_new(1, sizeof(tracker->now)), &tracker->now,
					sizeof(tracker->now));
		return;
	}
}

void pointer_tracker_apply(struct pointer_tracker *tracker, const struct instruction *instruction,
			   struct bytes code, uint64_t address)
{
	for (unsigned i = 0; i < instruction->effect_count; i++) {
		const struct effect *effect = &instruction->effects[i];
		struct held result = { .is_sum = effect->kind == EFFECT_ADD };

		if (effect->kind == EFFECT_LOAD)
			result = loaded_from(use(tracker, effect->base), effect->offset);
		else if (effect->kind == EFFECT_ADD_CONSTANT && effect->offset == 0)
			result = use(tracker, effect->base);
		if (effect->kind != EFFECT_STORE)
			tracker->now.registers[effect->reg] = result;
	}
	forget(&tracker->now, instruction->scrambled);
	/* The decoder does not follow a lea with an index. */
	if (instruction->scrambled && x86_64_operands(tracker->image, code).opcode == LOAD_ADDRESS)
		tracker->now.registers[__builtin_ctz(instruction->scrambled)].is_sum = true;
	if (instruction->flow == FLOW_BRANCH)
		note_branch(tracker, address + (uint64_t)instruction->displacement);
	if (instruction->flow == FLOW_CALL || instruction->flow == FLOW_INDIRECT_CALL)
		forget(&tracker->now, arguments[tracker->image->arch].all | 1);
	if (!instruction_may_go_on(instruction)) {
		const struct holdings *kept = hash_table_get(
			&tracker->at_branch_targets, HASH_KEY(address + instruction->length));

		tracker->now = kept ? *kept : (struct holdings){ 0 };
	}
}

uint8_t pointer_tracker_call_bit(const struct pointer_tracker *tracker, struct bytes instruction)
{
	const enum arch arch = tracker->image->arch;
	const struct held *registers = tracker->now.registers;
	const struct operands operands = x86_64_operands(tracker->image, instruction);
	struct held target = { 0 };

	if (operands.opcode == INDIRECT)
		target = operands.is_memory
				 ? loaded_from(registers[operands.other], operands.offset)
				 : registers[operands.other];
	else if (arch == ARCH_RISCV64 && instruction.size == sizeof(uint16_t))
		target = registers[load_u16(instruction.data) >> 7 & 31];
	else if (arch != ARCH_X86_64 && instruction.size == sizeof(uint32_t))
		target = registers[load_u32(instruction.data) >> (arch == ARCH_AARCH64 ? 5 : 15) &
				   31];
	if (target.is_sum)
		return NO_CALL_BIT;
	return target.is_method && target.object == registers[arguments[arch].first].number
		       ? target.word
		       : PLAIN_CALL_BIT;
}

void pointer_tracker_clear(struct pointer_tracker *tracker)
{
	hash_table_free(&tracker->at_branch_targets, free);
}

/* Where a function's address has gone since it was taken. */
struct spread {
	const struct decoder *decoder;
	uint32_t registers;
	uint32_t vectors[2]; /* those that have it in their first word, and in their second */
	uint64_t calls;
};

/* No table lies on the stack. */
static void note_store(struct spread *spread, unsigned base, int64_t offset)
{
	spread->calls |= PLAIN_CALLS;
	if (base == spread->decoder->stack_register ||
	    (base == spread->decoder->frame_register && offset < 0))
		return;
	if (base == REGISTER_NONE || offset < 0)
		spread->calls = ALL_CALLS;
	else if (offset / POINTER_SIZE < PLAIN_CALL_BIT)
		spread->calls |= UINT64_C(1) << offset / POINTER_SIZE;
}

static void copy_bit(uint32_t *to, unsigned reg, uint32_t from, unsigned other)
{
	*to = (*to & ~register_bit(reg)) | (from & register_bit(other) ? register_bit(reg) : 0);
}

/* gcc stores two pointers at once, and compares a method with its likeliest target. */
static void spread_on_x86_64(struct spread *spread, struct operands operands)
{
	const unsigned other = operands.is_memory ? REGISTER_NONE : operands.other;

	switch (operands.opcode) {
	case COMPARE:
	case COMPARE_REVERSED:
		spread->calls |=
			spread->registers & (register_bit(operands.reg) | register_bit(other))
				? PLAIN_CALLS
				: 0;
		break;
	case MOVE_TO_VECTOR:
		copy_bit(&spread->vectors[0], operands.reg, spread->registers, other);
		copy_bit(&spread->vectors[1], operands.reg, 0, other);
		break;
	case JOIN_VECTORS:
		copy_bit(&spread->vectors[1], operands.reg, spread->vectors[0], other);
		break;
	case STORE_VECTOR:
	case STORE_ALIGNED_VECTOR:
		for (int64_t word = 0; operands.is_memory && word < 2; word++) {
			if (spread->vectors[word] & register_bit(operands.reg))
				note_store(spread, operands.other,
					   operands.offset + word * POINTER_SIZE);
		}
		break;
	default:
		break;
	}
}

static void spread_by_effects(struct spread *spread, const struct instruction *instruction)
{
	for (unsigned i = 0; i < instruction->effect_count; i++) {
		const struct effect *effect = &instruction->effects[i];

		if (effect->kind != EFFECT_STORE)
			copy_bit(&spread->registers, effect->reg,
				 effect->kind == EFFECT_ADD_CONSTANT ? spread->registers : 0,
				 effect->base);
		else if (spread->registers & register_bit(effect->reg))
			note_store(spread, effect->base, effect->offset);
	}
	spread->registers &= ~instruction->scrambled;
}

/* Unless it is seen to be stored, compared or passed, it may go anywhere. */
uint64_t pointer_calls_for_taken(const struct image *image, struct bytes code)
{
	struct spread spread = { .decoder = decoder_for(image->arch) };
	struct instruction next;

	spread.decoder->decode(code, &next);
	spread.registers = instruction_writes(&next);
	for (size_t i = 0; next.flow == FLOW_NEXT && i < LONGEST_SETUP &&
			   (code = bytes_from(code, next.length)).size;
	     i++) {
		spread.decoder->decode(code, &next);
		spread_on_x86_64(&spread, x86_64_operands(image, code));
		spread_by_effects(&spread, &next);
	}
	if ((next.flow == FLOW_CALL || next.flow == FLOW_INDIRECT_CALL || next.flow == FLOW_JUMP) &&
	    (spread.registers & arguments[image->arch].all))
		spread.calls |= PLAIN_CALLS;
	return spread.calls ? spread.calls : ALL_CALLS;
}

/*
 * A table begins where something refers to, or after a word that is no function pointer. Only the
 * former may lie beyond other data, which ends a table of virtual functions.
 */
uint64_t pointer_calls_for_stored(const struct table_clues *clues, uint64_t place)
{
	uint64_t calls = PLAIN_CALLS;
	bool is_past_data = false;
	bool has_reference = false;

	for (unsigned word = 0; word < PLAIN_CALL_BIT && !(is_past_data && has_reference); word++) {
		const uint64_t start = place - (uint64_t)word * POINTER_SIZE;
		const uint64_t before = start - POINTER_SIZE;
		const bool is_referenced = hash_table_get(&clues->referenced, HASH_KEY(start));
		const bool follows_function =
			hash_table_get(&clues->function_pointers, HASH_KEY(before));
		const struct bytes stored =
			bytes_slice(image_bytes_at(clues->image, before), 0, POINTER_SIZE);

		if (is_referenced || (!follows_function && !is_past_data))
			calls |= UINT64_C(1) << word;
		if (is_referenced && !follows_function)
			break;
		has_reference |= is_referenced;
		is_past_data |= !follows_function &&
				(!stored.data || load_u64(stored.data) ||
				 hash_table_get(&clues->other_pointers, HASH_KEY(before)));
	}
	return calls;
}
