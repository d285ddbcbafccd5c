/*
 * The fast pass over the body of a function, where most instructions cannot
 * change the state. A skim marks and passes those, and stops at the first other instruction, at
 * one that has a mark, or wherever else it likes.
 */
#pragma once

#include "verify/decoder.h"

enum {
	SKIM_MOST_BRANCHES = 256
};

struct skim {
	const uint8_t *code;
	uint32_t size;
	size_t readable; /* from `code`, which is more than its size */
	uint16_t *marks; /* one for each byte of the code */
	uint16_t mark;
	bool unframed; /* it must also stop at any use of the stack or frame register as a base */
	bool passes_branches; /* within the function */
	bool passes_calls;    /* out of it */
	bool unlinked;        /* a call to the next instruction is for the linker to fill in */

	int64_t stack_change; /* by its first instructions, before any branch or call */
	bool passed_call;
	unsigned branch_count;
	uint32_t branches[SKIM_MOST_BRANCHES]; /* their targets */
};

/* It neither ends a path, nor writes the stack or frame register, nor copies the latter. */
static inline bool skim_may_pass(const struct decoder *decoder, const struct skim *skim,
				 const struct instruction *instruction)
{
	const uint32_t frame = register_bit(decoder->frame_register);
	uint32_t touched = instruction->scrambled;

	for (unsigned i = 0; i < instruction->effect_count; i++) {
		const struct effect *effect = &instruction->effects[i];

		touched |= register_bit(effect->reg) &
			   (effect->kind == EFFECT_STORE ? frame : UINT32_MAX);
		if (skim->unframed)
			touched |= register_bit(effect->base);
		else if (effect->kind == EFFECT_ADD_CONSTANT && effect->offset == 0)
			touched |= register_bit(effect->base) & frame;
	}
	return instruction_may_go_on(instruction) &&
	       !(touched & (frame | register_bit(decoder->stack_register)));
}

static inline bool skim_passes_control(const struct decoder *decoder, struct skim *skim,
				       const struct instruction *instruction, uint32_t offset)
{
	const uint64_t target = offset + (uint64_t)instruction->displacement;

	/* In an object, a displacement that is left 0 is for the linker to fill in. */
	if (instruction->flow == FLOW_LITERAL || instruction->displacement == instruction->length)
		return false;
	if (instruction->flow == FLOW_BRANCH) {
		if (!skim->passes_branches || target >= skim->size ||
		    skim->branch_count == SKIM_MOST_BRANCHES)
			return false;
		skim->branches[skim->branch_count++] = (uint32_t)target;
		return true;
	}
	if (!skim->passes_calls || instruction->link != decoder->link_register ||
	    (instruction->flow == FLOW_CALL && target < skim->size))
		return false;
	skim->passed_call = true;
	return true;
}

/* Returns the length of the instruction at `offset` if it may be passed, or else 0. */
static inline uint32_t skim_one(const struct decoder *decoder, struct skim *skim, uint32_t offset)
{
	struct instruction instruction;

	decoder->decode((struct bytes){ skim->code + offset, skim->size - offset }, &instruction);
	if (!skim_may_pass(decoder, skim, &instruction) ||
	    (instruction.flow != FLOW_NEXT &&
	     !skim_passes_control(decoder, skim, &instruction, offset)))
		return 0;
	return instruction.length;
}

/* A skim for an architecture that decodes fast enough without a special one. */
static inline uint32_t skim_by_decoding(const struct decoder *decoder, struct skim *skim,
					uint32_t offset)
{
	for (uint32_t length; offset < skim->size && skim->marks[offset] == 0 &&
			      (length = skim_one(decoder, skim, offset)) != 0;
	     offset += length)
		skim->marks[offset] = skim->mark;
	return offset;
}
