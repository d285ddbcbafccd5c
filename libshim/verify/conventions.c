#include "verify/conventions.h"

#include <stdlib.h>

#include "base/text.h"
#include "verify/outlined.h"

enum {
	LONGEST_HELPER = 64,
	MOST_SAVED_REGISTERS = 12,
};

static const char *callee_name(const struct subject *subject, uint32_t offset,
			       const struct step *step)
{
	return program_callee_name(subject->program, &step->instruction,
				   subject->function->address + offset);
}

static bool is_untouched(const struct state *state)
{
	return state->frame == FRAME_NONE &&
	       value_equal(state->sp, (struct value){ VALUE_ENTRY_STACK, 0 });
}

/* It may be in another file, but its name says that it saves ra and `count` registers from s0 up.
 */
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
static void apply_helper(const struct subject *subject, struct state *state, uint32_t offset,
			 struct step *step)
{
	const struct program *program = subject->program;
	uint64_t address = step->target;

	const struct function *callee = function_list_find(&program->list, address);

	if ((!callee || (callee->flags & FUNCTION_PLT)) &&
	    apply_save_helper(subject, state, callee_name(subject, offset, step)))
		return;
	for (unsigned count = 0; count < LONGEST_HELPER && step->fault.reason == REASON_NONE;
	     count++) {
		const struct bytes code = code_map_bytes(&program->code, address);
		struct instruction instruction;

		if (code.size == 0)
			return;
		subject->decoder->decode(code, &instruction);
		if (instruction.flow != FLOW_NEXT && instruction.flow != FLOW_JUMP)
			return;
		step->fault = state_apply(state, subject->decoder, &instruction, offset, address);
		address = instruction.flow == FLOW_JUMP
				  ? program_target(program, &instruction, address)
				  : address + instruction.length;
	}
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
			    uint32_t offset, const struct step *step)
{
	if (state->frame != FRAME_LENT)
		return is_untouched(state) &&
		       text_starts_with(callee_name(subject, offset, step), "runtime.morestack");

	const struct function *callee = function_list_find(&subject->program->list, step->target);
	return step->instruction.flow == FLOW_CALL && callee &&
	       (callee->flags & FUNCTION_GO_LIBRARY_ASSEMBLY);
}

/* AArch64 helpers that keep all registers, so that compilers use them as they would an instruction.
 */
static bool is_preserving_helper(const char *name)
{
	return text_starts_with(name, "__hwasan_check_") ||
	       text_equal(name, "__arm_get_current_vg");
}

bool conventions_excuse_call(const struct subject *subject, struct state *state, uint32_t offset,
			     struct step *step)
{
	const struct decoder *decoder = subject->decoder;
	const enum call_convention convention = decoder->convention(subject->code, offset);

	if (convention == CALL_TLS_DESCRIPTOR || (convention == CALL_TLS_DESCRIPTOR_IF_RELOCATED &&
						  calls_tls_descriptor(subject, state, offset)))
		return true;
	if (step->instruction.link != decoder->link_register) {
		if (step->instruction.flow == FLOW_CALL)
			apply_helper(subject, state, offset, step);
		return step->instruction.flow == FLOW_CALL || state->frame == FRAME_COMPLETE;
	}
	if (state->go)
		return calls_go_helper(subject, state, offset, step);
	if (convention == CALL_SPLIT_STACK && is_untouched(state)) {
		step->next++;
		return true;
	}
	if (step->instruction.flow == FLOW_CALL && outlined_is_at(subject->program, step->target)) {
		apply_helper(subject, state, offset, step);
		return true;
	}
	if (decoder->link_register != REGISTER_NONE)
		return is_preserving_helper(callee_name(subject, offset, step));
	if (convention == CALL_FAR_PROFILER && is_untouched(state))
		return true;
	return (is_untouched(state) || convention == CALL_AFTER_SAVING_CHAIN) &&
	       text_equal(callee_name(subject, offset, step), "__fentry__");
}
