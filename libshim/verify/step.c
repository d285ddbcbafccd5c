#include "verify/step.h"

#include <stdlib.h>

#include "base/text.h"
#include "verify/outlined.h"

enum {
	LONGEST_HELPER = 64,
	MOST_SAVED_REGISTERS = 12,
};

static void fail(struct step *step, enum reason reason, uint32_t at)
{
	step->kind = STEP_FAULT;
	step->goes_on = false;
	step->fault = (struct fault){ .reason = reason, .at = at };
}

/* It may be in another file, but its name says that it saves ra and `count` registers from s0. */
static bool apply_save_helper(const struct subject *subject, struct state *state, const char *name)
{
	const char *digits = text_after(name, "__riscv_save_");
	const unsigned long count = digits ? strtoul(digits, NULL, 10) : 0;

	if (!digits || count > MOST_SAVED_REGISTERS)
		return false;
	state_store(state, value_plus(state->sp, -8),
		    state_get(state, subject->decoder, subject->decoder->link_register));
	if (count > 0)
		state_store(state, value_plus(state->sp, -16), state->fp);
	state->sp = value_plus(state->sp, -16 * (int64_t)(count / 2 + 1));
	return true;
}

/* A call through another link register runs a straight piece of its caller. */
static struct fault apply_helper(const struct subject *subject, struct state *state,
				 uint32_t offset, uint64_t address)
{
	const struct program *program = subject->program;
	const struct function *callee = function_list_find(&program->list, address);
	struct fault fault = { .reason = REASON_NONE };

	if ((!callee || (callee->flags & FUNCTION_PLT)) &&
	    apply_save_helper(subject, state, subject_callee(subject, offset)))
		return fault;
	for (unsigned count = 0; count < LONGEST_HELPER && fault.reason == REASON_NONE; count++) {
		const struct instruction instruction = program_decode(program, address);

		if (instruction.flow != FLOW_NEXT && instruction.flow != FLOW_JUMP)
			break;
		fault = state_apply(state, subject->decoder, &instruction, offset, address);
		address = instruction.flow == FLOW_JUMP
				  ? program_target(program, &instruction, address)
				  : address + instruction.length;
	}
	return fault;
}

static bool calls_tls_descriptor(const struct subject *subject, const struct state *state,
				 uint32_t offset)
{
	const struct program *program = subject->program;
	const struct value argument = state_get(state, subject->decoder, 0);
	uint64_t place = subject->function->address + offset;

	if (program->image->type != ET_REL) {
		if (argument.tag != VALUE_CONSTANT)
			return false;
		/* The state has the low half of an address that is within reach of the code. */
		place += (uint64_t)sign_extend((uint32_t)argument.offset - (uint32_t)place, 32);
	}

	const struct relocation *relocation = relocations_find(&program->relocations, place, 1);
	return relocation && relocations_is_tls_descriptor(&program->relocations, relocation);
}

/* Go checks its stack before the prologue, and lends a record to its copying and zeroing loops. */
static bool calls_go_helper(const struct subject *subject, const struct state *state,
			    uint32_t offset, uint64_t target)
{
	if (state->frame != FRAME_LENT)
		return state_is_untouched(state) &&
		       text_starts_with(subject_callee(subject, offset), "runtime.morestack");

	const struct function *callee = function_list_find(&subject->program->list, target);
	return callee && (callee->flags & FUNCTION_GO_LIBRARY_ASSEMBLY);
}

/* AArch64 helpers that keep all registers, so that compilers use them like an instruction. */
static bool is_preserving_helper(const char *name)
{
	return text_starts_with(name, "__hwasan_check_") ||
	       text_equal(name, "__arm_get_current_vg");
}

/* __fentry__ is called first of all, or after a nested function has pushed its static chain. */
static bool calls_profiler(const struct subject *subject, const struct state *state,
			   uint32_t offset, enum call_convention convention)
{
	if (convention == CALL_FAR_PROFILER_AFTER_SAVING_CHAIN)
		return true;
	if (!state_is_untouched(state) && convention != CALL_AFTER_SAVING_CHAIN)
		return false;
	return convention == CALL_FAR_PROFILER ||
	       text_equal(subject_callee(subject, offset), "__fentry__");
}

/* Returns whether the helper is one that compilers call without a frame. If so, it is applied. */
static bool take_helper_call(const struct subject *subject, struct state *state, uint32_t offset,
			     struct step *step)
{
	const struct decoder *decoder = subject->decoder;
	const enum call_convention convention = decoder->convention(subject->code, offset);
	const bool standard_link = step->instruction.link == decoder->link_register;
	uint32_t lost = register_bit(step->instruction.link);
	bool is_helper = true;

	if (convention == CALL_TLS_DESCRIPTOR || (convention == CALL_TLS_DESCRIPTOR_IF_RELOCATED &&
						  calls_tls_descriptor(subject, state, offset))) {
		/* It keeps all other registers. */
	} else if (step->instruction.flow == FLOW_CALL &&
		   (!standard_link || outlined_is_at(subject->program, step->target, true))) {
		step->fault = apply_helper(subject, state, offset, step->target);
	} else if (!standard_link) {
		is_helper = state->frame == FRAME_COMPLETE;
	} else if (state->go) {
		/* Go's helpers put the link register back, and no other. */
		is_helper = calls_go_helper(subject, state, offset, step->target);
		lost = ~lost;
	} else if (convention == CALL_SPLIT_STACK && state_is_untouched(state)) {
		step->next++;
	} else if (decoder->link_register != REGISTER_NONE) {
		is_helper = is_preserving_helper(subject_callee(subject, offset));
	} else {
		is_helper = calls_profiler(subject, state, offset, convention);
	}
	if (is_helper)
		state_forget(state, lost);
	return is_helper;
}

static void take_call(const struct subject *subject, struct state *state, uint32_t offset,
		      struct step *step)
{
	const struct instruction *call = &step->instruction;
	const bool standard_link = call->link == subject->decoder->link_register;

	state->after_system_call = false;
	if (call->flow == FLOW_CALL && subject_holds(subject, step->target) &&
	    step->target != subject->function->address) {
		step->kind = STEP_SUBROUTINE;
		state_forget(state, register_bit(call->link));
	} else if ((state->frame == FRAME_COMPLETE || state->frame == FRAME_CLEARED) &&
		   standard_link) {
		step->kind = STEP_CALL;
		state->stack_replaced = false;
	} else if (take_helper_call(subject, state, offset, step)) {
		step->kind = STEP_PLAIN;
	} else if (state_is_suspect(state) && state->stack_replaced) {
		step->kind = STEP_OTHER_STACK;
		step->goes_on = false;
	} else if (state_is_suspect(state)) {
		fail(step, REASON_CLOBBERED, state->written_at);
	} else {
		fail(step,
		     state->frame == FRAME_NONE ? REASON_CALL_WITHOUT_FRAME : REASON_BAD_FRAME,
		     offset);
	}
}

static bool only_adds_constant(const struct instruction *instruction)
{
	return instruction->flow == FLOW_NEXT && instruction->effect_count == 1 &&
	       instruction->effects[0].kind == EFFECT_ADD_CONSTANT;
}

/* An offset too large for one instruction takes two, and the register is astray between them. */
static void retry_with_second_half(const struct subject *subject, struct state *state,
				   uint32_t offset, struct step *step)
{
	const unsigned frame_register = subject->decoder->frame_register;
	struct instruction both = step->instruction;
	const struct instruction second = subject_decode(subject, step->next);

	if (subject->decoder->alignment == 1 || !only_adds_constant(&both) ||
	    !only_adds_constant(&second) || second.effects[0].reg != frame_register ||
	    second.effects[0].base != frame_register)
		return;
	both.effects[0].offset += second.effects[0].offset;
	step->fault = state_apply(state, subject->decoder, &both, offset,
				  subject->function->address + offset);
	step->next += second.length;
}

static void decode(const struct subject *subject, uint32_t offset, struct step *step)
{
	struct instruction *instruction = &step->instruction;
	const uint64_t address = subject->function->address + offset;
	struct instruction moved;

	subject->decoder->decode(
		(struct bytes){ subject->code.data + offset, subject->code.size - offset },
		instruction);
	if (instruction->flow == FLOW_NEXT)
		return;
	step->target = program_target(subject->program, instruction, address);
	if (instruction->flow == FLOW_JUMP && !subject_holds(subject, step->target) &&
	    program_veneer(subject->program, address, step->target, &moved))
		*instruction = moved;
}

/* With more on the stack than its record, a function returns to an address that it has pushed. */
static bool returns_to_pushed_address(const struct subject *subject, const struct state *state)
{
	return subject->decoder->link_register == REGISTER_NONE && state->frame == FRAME_COMPLETE &&
	       state->trust == TRUST_CERTAIN && !state->in_subroutine &&
	       (state->sp.tag != state->fp.tag || state->sp.offset < state->fp.offset);
}

void step_take(const struct subject *subject, struct state *state, uint32_t offset,
	       struct step *step)
{
	static const enum step_kind kinds[] = {
		[FLOW_NEXT] = STEP_PLAIN,    [FLOW_LITERAL] = STEP_LITERAL,
		[FLOW_BRANCH] = STEP_JUMP,   [FLOW_JUMP] = STEP_JUMP,
		[FLOW_CALL] = STEP_PLAIN,    [FLOW_INDIRECT_CALL] = STEP_PLAIN,
		[FLOW_RETURN] = STEP_RETURN, [FLOW_INDIRECT_JUMP] = STEP_INDIRECT_JUMP,
		[FLOW_TRAP] = STEP_TRAP,     [FLOW_INVALID] = STEP_FAULT,
	};
	const struct instruction *instruction = &step->instruction;

	decode(subject, offset, step);
	step->kind = kinds[instruction->flow];
	step->goes_on = instruction_may_go_on(instruction);
	step->next = offset + instruction->length;
	step->fault = state_apply(state, subject->decoder, instruction, offset,
				  subject->function->address + offset);
	if (instruction->flow == FLOW_NEXT && step->fault.reason == REASON_NONE)
		return;
	if (step->fault.reason == REASON_BAD_FRAME)
		retry_with_second_half(subject, state, offset, step);

	if (instruction->flow == FLOW_INVALID)
		fail(step, REASON_UNDECODABLE, offset);
	else if (instruction->flow == FLOW_CALL || instruction->flow == FLOW_INDIRECT_CALL)
		take_call(subject, state, offset, step);
	else if (step->kind == STEP_RETURN && returns_to_pushed_address(subject, state))
		step->kind = STEP_INDIRECT_JUMP;
	else if (step->kind == STEP_JUMP && !subject_holds(subject, step->target))
		step->kind = STEP_EXIT;

	/* A switch of stacks is one straight run, so a variable-length array ended here. */
	if (step->kind == STEP_JUMP && state->frame == FRAME_COMPLETE)
		state->stack_replaced = false;
	if (step->fault.reason != REASON_NONE) {
		step->kind = STEP_FAULT;
		step->goes_on = false;
	}
}

struct state step_into_subroutine(const struct subject *subject, const struct state *state)
{
	struct state inside = *state;

	inside.in_subroutine = true;
	if (subject->decoder->link_register == REGISTER_NONE)
		inside.sp = value_plus(inside.sp, -8);
	return inside;
}
