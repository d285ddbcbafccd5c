#include "verify/conventions.h"

#include <stdlib.h>

#include "base/text.h"
#include "verify/outlined.h"

enum {
	LONGEST_HELPER = 64,
	MOST_SAVED_REGISTERS = 12,
};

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
static struct fault apply_helper(const struct subject *subject, struct state *state,
				 struct call call)
{
	const struct program *program = subject->program;
	const struct function *callee = function_list_find(&program->list, call.target);
	struct fault fault = { .reason = REASON_NONE };
	uint64_t address = call.target;

	if ((!callee || (callee->flags & FUNCTION_PLT)) &&
	    apply_save_helper(subject, state, subject_callee(subject, call.offset)))
		return fault;
	for (unsigned count = 0; count < LONGEST_HELPER && fault.reason == REASON_NONE; count++) {
		const struct instruction instruction = program_decode(program, address);

		if (instruction.flow != FLOW_NEXT && instruction.flow != FLOW_JUMP)
			break;
		fault = state_apply(state, subject->decoder, &instruction, call.offset, address);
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
			    struct call call)
{
	if (state->frame != FRAME_LENT)
		return state_is_untouched(state) &&
		       text_starts_with(subject_callee(subject, call.offset), "runtime.morestack");

	const struct function *callee = function_list_find(&subject->program->list, call.target);
	return callee && (callee->flags & FUNCTION_GO_LIBRARY_ASSEMBLY);
}

/* AArch64 helpers that keep all registers, so that compilers use them as they would an instruction.
 */
static bool is_preserving_helper(const char *name)
{
	return text_starts_with(name, "__hwasan_check_") ||
	       text_equal(name, "__arm_get_current_vg");
}

/* __fentry__ is called first of all, or after a nested function has pushed its static chain. */
static bool calls_profiler(const struct subject *subject, const struct state *state,
			   struct call call, enum call_convention convention)
{
	if (convention == CALL_FAR_PROFILER_AFTER_SAVING_CHAIN)
		return true;
	if (!state_is_untouched(state) && convention != CALL_AFTER_SAVING_CHAIN)
		return false;
	return convention == CALL_FAR_PROFILER ||
	       text_equal(subject_callee(subject, call.offset), "__fentry__");
}

struct excuse conventions_excuse(const struct subject *subject, struct state *state,
				 struct call call)
{
	const struct decoder *decoder = subject->decoder;
	const enum call_convention convention = decoder->convention(subject->code, call.offset);
	const bool standard_link = call.instruction->link == decoder->link_register;

	if (convention == CALL_TLS_DESCRIPTOR ||
	    (convention == CALL_TLS_DESCRIPTOR_IF_RELOCATED &&
	     calls_tls_descriptor(subject, state, call.offset)))
		return (struct excuse){ .holds = true };
	if (call.instruction->flow == FLOW_CALL &&
	    (!standard_link || outlined_is_at(subject->program, call.target, true)))
		return (struct excuse){ .holds = true,
					.fault = apply_helper(subject, state, call) };
	if (!standard_link)
		return (struct excuse){ .holds = state->frame == FRAME_COMPLETE };
	if (state->go)
		return (struct excuse){ .holds = calls_go_helper(subject, state, call),
					.keeps_only_link = true };
	if (convention == CALL_SPLIT_STACK && state_is_untouched(state))
		return (struct excuse){ .holds = true, .skipped = 1 };
	if (decoder->link_register != REGISTER_NONE)
		return (struct excuse){ .holds = is_preserving_helper(
						subject_callee(subject, call.offset)) };
	return (struct excuse){ .holds = calls_profiler(subject, state, call, convention) };
}
