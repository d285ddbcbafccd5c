#include "verify/proof.h"

enum {
	BELIEVABLE_LENGTH = 64,
	STACK_ALIGNMENT = 16,
};

/* Whether the next few instructions, up to a call or a jump, are believable. */
static bool looks_like_code(const struct subject *subject, uint32_t offset)
{
	struct instruction instruction;

	for (unsigned count = 0; count < BELIEVABLE_LENGTH && offset < subject->code.size;
	     count++, offset += instruction.length) {
		instruction = subject_decode(subject, offset);
		if (instruction.flow == FLOW_INVALID || instruction.unusual)
			return false;
		if (instruction.flow == FLOW_NEXT)
			continue;
		if (instruction.flow == FLOW_CALL || instruction.flow == FLOW_JUMP ||
		    instruction.flow == FLOW_BRANCH)
			return program_is_believable_target(
				subject->program,
				program_target(subject->program, &instruction,
					       subject->function->address + offset));
		break;
	}
	return true;
}

/* Only at its start does a function save the link register, or realign the stack for a call. */
static bool has_prologue(const struct subject *subject, const struct state *state)
{
	if (subject->decoder->link_register != REGISTER_NONE)
		return state_has_saved(state, VALUE_RETURN_ADDRESS);
	return state->sp.tag == VALUE_ENTRY_STACK && state->sp.offset % STACK_ALIGNMENT == -8;
}

/* Whether the code from `offset` on ends by jumping into the middle of another function. */
static bool rejoins_another(const struct subject *subject, uint32_t offset)
{
	struct instruction instruction = { .flow = FLOW_NEXT };

	for (unsigned count = 0; count < BELIEVABLE_LENGTH && offset < subject->code.size &&
				 instruction_may_go_on(&instruction);
	     count++, offset += instruction.length)
		instruction = subject_decode(subject, offset);
	if (instruction.flow != FLOW_JUMP)
		return false;

	const uint64_t target =
		program_target(subject->program, &instruction,
			       subject->function->address + offset - instruction.length);
	const struct function *to = function_list_find(&subject->program->list, target);
	return to && to != subject->function && to->address != target &&
	       !(to->flags & FUNCTION_PLT);
}

/* Code that nothing is known to lead to may be a part of a function, and have that one's frame. */
static bool is_whole_function(const struct subject *subject, const struct state *state,
			      struct fault fault)
{
	return !state->uses_callers_frame && has_prologue(subject, state) &&
	       !rejoins_another(subject, fault.at);
}

/* Before a blind path starts, x86 code may have popped the return address, to push it again. */
static bool may_have_whole_record(const struct subject *subject, const struct state *state)
{
	return subject->decoder->link_register == REGISTER_NONE && state->trust == TRUST_BLIND &&
	       state->frame == FRAME_PARTIAL;
}

bool proof_holds(const struct subject *subject, const struct state *state, struct fault fault)
{
	/* Data that happens to decode does not save the register before it writes to it. */
	const bool saved = state_has_saved(state, VALUE_CALLER_FRAME) || state->had_frame;
	const bool about_call = fault.reason == REASON_CALL_WITHOUT_FRAME;

	if (reason_verdict(fault.reason) != VERDICT_VIOLATION)
		return false;
	if (state->trust == TRUST_CERTAIN)
		return true;
	if (fault.second_frame || may_have_whole_record(subject, state) ||
	    (state->trust == TRUST_BLIND &&
	     !(about_call ? is_whole_function(subject, state, fault) : saved)))
		return false;
	if (state->trust == TRUST_HINTED && !about_call && !saved &&
	    !(subject->function->flags & FUNCTION_MID_FRAME))
		return false;
	return looks_like_code(subject, fault.at);
}
