/*
 * What an architecture gives the analysis: its frame layout, and each instruction as a length,
 * a way to go on and a few effects on the general registers. Decoders never judge.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/bytes.h"
#include "elf/image.h"

enum {
	/* Registers have their hardware numbers, below this one. */
	REGISTER_TEMPORARY = 32, /* carries a value from one effect of an instruction to the next */
	REGISTER_NONE,
	MOST_EFFECTS = 4,
};

enum flow {
	FLOW_NEXT,
	FLOW_LITERAL, /* goes on too, and reads `literal_size` bytes of data at the target */
	FLOW_BRANCH,
	FLOW_JUMP,
	FLOW_INDIRECT_JUMP,
	FLOW_CALL,
	FLOW_INDIRECT_CALL,
	FLOW_RETURN,
	FLOW_TRAP,
	FLOW_INVALID, /* not known to the decoder, or cut off */
};

/* All are on whole 64-bit registers. A `base` or `index` of REGISTER_NONE is an unknown value. */
enum effect_kind {
	EFFECT_ADD_CONSTANT, /* reg = base + offset */
	EFFECT_ADD,          /* reg = base + index */
	EFFECT_SUBTRACT,     /* reg = base - index */
	EFFECT_SHIFT_LEFT,   /* reg = base << offset */
	EFFECT_CONSTANT,     /* reg = offset */
	EFFECT_ADDRESS,      /* reg = the instruction's address + offset */
	EFFECT_LOAD,         /* reg = [base + offset] */
	EFFECT_STORE,        /* [base + offset] = reg */
};

struct effect {
	uint8_t kind;
	uint8_t reg;
	uint8_t base;
	uint8_t index;
	int32_t offset;
};

struct instruction {
	/* From the instruction's start: to its target, or with `through_slot` to where that is
	 * kept. */
	int64_t displacement;
	uint32_t scrambled; /* a mask of the registers that it sets in any other way */
	uint8_t length;
	uint8_t flow;
	uint8_t link; /* of a call: the register for the return address, if it is not pushed */
	uint8_t literal_size;
	bool through_slot;
	bool enters_kernel;
	bool unusual; /* valid, but a sign of data when it turns up in user-space code */
	uint8_t effect_count;
	struct effect effects[MOST_EFFECTS];
};

/* Calls that are known by the instructions around them. */
enum call_convention {
	CALL_ORDINARY,
	CALL_TLS_DESCRIPTOR,
	CALL_TLS_DESCRIPTOR_IF_RELOCATED, /* if register 0 holds the address of a descriptor */
	CALL_AFTER_SAVING_CHAIN,          /* as a nested function does around __fentry__ */
	CALL_FAR_PROFILER,                /* __fentry__, if nothing has been pushed */
	CALL_FAR_PROFILER_AFTER_SAVING_CHAIN,
	CALL_RETPOLINE,   /* a jump; only speculation returns, into a trap */
	CALL_SPLIT_STACK, /* returns past the return instruction that follows it */
};

struct scan;

struct decoder {
	uint8_t stack_register;
	uint8_t frame_register;
	uint8_t link_register; /* REGISTER_NONE if calls push the return address */
	uint8_t dwarf_stack_register;
	uint8_t dwarf_frame_register;
	uint8_t alignment;
	/* From the frame register to the caller's value; the return address is 8 bytes above it. */
	int8_t record_offset;
	int8_t leaf_record_offset;
	/* Compilers describe a frame from the stack pointer even when the frame register is set. */
	bool unwinds_from_stack;
	bool has_veneers;      /* see program_veneer() */
	uint32_t callee_saved; /* a mask; 0 where compilers do not outline with ordinary calls */
	const char *const *register_names;
	const uint8_t
		*dwarf_registers; /* those of DWARF's first 16 numbers; NULL if no number differs */

	/* `code` is not empty. */
	void (*decode)(struct bytes code, struct instruction *instruction);

	/* Adds the events of the instructions that start before `stop`; see scan.h. */
	void (*scan)(struct scan *scan, uint32_t stop);

	/* The length of the filler instruction that `code` starts with, or 0. */
	size_t (*padding)(struct bytes code);

	enum call_convention (*convention)(struct bytes code, size_t call_offset);

	/* Whether `code` is a PLT stub, and the slot through which it jumps. */
	bool (*stub_slot)(struct bytes code, uint64_t address, uint64_t *slot);
};

/* The general register that DWARF gives that number, or REGISTER_NONE. */
static inline unsigned decoder_register_of_dwarf(const struct decoder *decoder, int64_t number)
{
	if (decoder->dwarf_registers)
		return (uint64_t)number < 16 ? decoder->dwarf_registers[number] : REGISTER_NONE;
	return (uint64_t)number < REGISTER_TEMPORARY ? (unsigned)number : REGISTER_NONE;
}

/* How many bytes of filler `code` starts with. */
size_t decoder_skip_padding(const struct decoder *decoder, struct bytes code);

static inline bool decoder_is_aligned(const struct decoder *decoder, uint64_t address)
{
	return (address & (decoder->alignment - 1U)) == 0;
}

static inline uint32_t register_bit(unsigned reg)
{
	return reg < REGISTER_TEMPORARY ? UINT32_C(1) << reg : 0;
}

/* For decoders. A result for REGISTER_NONE is dropped. */
static inline void instruction_add(struct instruction *instruction, enum effect_kind kind,
				   unsigned reg, unsigned base, int64_t offset)
{
	if (reg != REGISTER_NONE)
		instruction->effects[instruction->effect_count++] =
			(struct effect){ (uint8_t)kind, (uint8_t)reg, (uint8_t)base, REGISTER_NONE,
					 (int32_t)offset };
}

static inline void instruction_add_indexed(struct instruction *instruction, enum effect_kind kind,
					   unsigned reg, unsigned base, unsigned index)
{
	if (reg != REGISTER_NONE)
		instruction->effects[instruction->effect_count++] =
			(struct effect){ (uint8_t)kind, (uint8_t)reg, (uint8_t)base, (uint8_t)index,
					 0 };
}

static inline void instruction_set_flow(struct instruction *instruction, enum flow flow,
					int64_t displacement)
{
	instruction->flow = (uint8_t)flow;
	instruction->displacement = displacement;
}

/* Everything but the effects, which `effect_count` hides. */
static inline void instruction_start(struct instruction *instruction, unsigned length)
{
	memset(instruction, 0, offsetof(struct instruction, effects));
	instruction->length = (uint8_t)length;
	instruction->link = REGISTER_NONE;
}

static inline bool instruction_may_go_on(const struct instruction *instruction)
{
	const unsigned ends = 1U << FLOW_JUMP | 1U << FLOW_INDIRECT_JUMP | 1U << FLOW_RETURN |
			      1U << FLOW_TRAP | 1U << FLOW_INVALID;

	return !(ends >> instruction->flow & 1);
}

/* The registers that an instruction sets, as a mask. */
uint32_t instruction_writes(const struct instruction *instruction);

bool instruction_grows_stack(const struct decoder *decoder, const struct instruction *instruction);
