#include "verify/step.h"

#include "verify/conventions.h"

static void fail(struct step *step, enum reason reason, uint32_t at)
{
	step->kind = STEP_FAULT;
	step->goes_on = false;
	step->fault = (struct fault){ .reason = reason, .at = at };
}

/* Returns whether the call is one that needs no frame. */
static bool take_helper_call(const struct subject *subject, struct state *state, uint32_t offset,
			     struct step *step)
{
	const struct excuse excuse = conventions_excuse(
		subject, state, (struct call){ &step->instruction, offset, step->target });
	const uint32_t link = register_bit(step->instruction.link);

	step->fault = excuse.fault;
	step->next += excuse.skipped;
	if (excuse.holds)
		state_forget(state, excuse.keeps_only_link ? ~link : link);
	return excuse.holds;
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

	/* A switch of stacks is one straight run, so this was the end of a variable-length array.
	 */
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
