#include "unwind/frameless.h"

#include <stdlib.h>

enum {
	/* No instruction names it. */
	REGISTER_UNUSED = REGISTER_NONE + 1,
	/* Two that differ are enough to show that nothing is known there. */
	MOST_STATES = 2,
};

struct spot {
	uint32_t first_step;
	uint8_t count;
	uint8_t length; /* of the instruction */
};

struct explorer {
	const struct program *program;
	const struct function *function;
	struct decoder decoder;
	struct trace *trace;
	struct spot *visits; /* for each byte */
	ARRAY_OF(struct trace_step) jumps;
	ARRAY_OF(struct trace_step) returns; /* from calls, which may never come back */
	size_t next_return;
	/* The state at indirect jumps, which is of use only if they all have the same. */
	struct state at_switch;
	unsigned switch_states;
};

struct decoder frameless_decoder(const struct program *program)
{
	struct decoder decoder = *program->decoder;

	decoder.frame_register = REGISTER_UNUSED;
	return decoder;
}

static bool are_alike(const struct state *a, const struct state *b)
{
	return value_equal(a->sp, b->sp) && a->slot_count == b->slot_count;
}

static bool arrive(struct explorer *explorer, const struct trace_step *step)
{
	struct trace *trace = explorer->trace;
	struct spot *visit = &explorer->visits[step->offset];

	if (visit->count == 0)
		visit->first_step = (uint32_t)trace->steps.count;
	else if (visit->count == MOST_STATES ||
		 are_alike(&trace->steps.items[visit->first_step].before, &step->before))
		return false;
	visit->count++;
	ARRAY_PUSH(&trace->steps, *step);
	return true;
}

static void note_switch(struct explorer *explorer, const struct state *state)
{
	if (explorer->switch_states == 0 || !are_alike(&explorer->at_switch, state))
		explorer->switch_states++;
	explorer->at_switch = *state;
}

static void follow(struct explorer *explorer, struct trace_step step)
{
	const struct function *function = explorer->function;
	const struct bytes code = program_code_of(explorer->program, function);
	struct instruction instruction;

	while (step.offset < code.size && arrive(explorer, &step)) {
		const uint64_t address = function->address + step.offset;

		explorer->decoder.decode(bytes_from(code, step.offset), &instruction);
		if (instruction.flow == FLOW_INVALID)
			return;
		state_apply(&step.before, &explorer->decoder, &instruction, step.offset, address);
		explorer->visits[step.offset].length = instruction.length;
		step.offset += instruction.length;
		if (instruction.flow == FLOW_INDIRECT_JUMP && !instruction.through_slot)
			note_switch(explorer, &step.before);

		const uint64_t target = program_target(explorer->program, &instruction, address) -
					function->address;
		if ((instruction.flow == FLOW_BRANCH || instruction.flow == FLOW_JUMP) &&
		    target < code.size)
			ARRAY_PUSH(&explorer->jumps,
				   (struct trace_step){ .offset = (uint32_t)target,
							.before = step.before });
		if (instruction.flow == FLOW_CALL || instruction.flow == FLOW_INDIRECT_CALL) {
			state_forget(&step.before,
				     ~register_bit(explorer->program->decoder->frame_register));
			/* A helper that is called through another register may move the stack. */
			if (instruction.link == explorer->decoder.link_register)
				ARRAY_PUSH(&explorer->returns, step);
			return;
		}
		if (!instruction_may_go_on(&instruction))
			return;
	}
}

static void follow_all(struct explorer *explorer, struct trace_step start)
{
	follow(explorer, start);
	while (explorer->jumps.count != 0 || explorer->next_return < explorer->returns.count) {
		if (explorer->jumps.count != 0) {
			follow(explorer, explorer->jumps.items[--explorer->jumps.count]);
			continue;
		}

		/* Where a jump has led already, its state is the sure one. */
		const struct trace_step step = explorer->returns.items[explorer->next_return++];
		if (step.offset < explorer->function->size &&
		    explorer->visits[step.offset].count == 0)
			follow(explorer, step);
	}
}

/* With the stack as it was on entry, the jump may be a tail call. */
static void follow_cases(struct explorer *explorer)
{
	const struct bytes code = program_code_of(explorer->program, explorer->function);
	struct trace_step step = { .before = explorer->at_switch };

	if (explorer->switch_states != 1 ||
	    value_equal(step.before.sp, (struct value){ VALUE_ENTRY_STACK, 0 }))
		return;
	while (step.offset < code.size) {
		const struct spot *visit = &explorer->visits[step.offset];
		const size_t filler = explorer->decoder.padding(bytes_from(code, step.offset));

		if (visit->count == 0 && filler == 0)
			follow_all(explorer, step);
		if (visit->length == 0 && filler == 0)
			return;
		step.offset += filler ? (uint32_t)filler : visit->length;
	}
}

static struct trace_step first_step(const struct explorer *explorer)
{
	struct trace_step step = { 0 };
	struct instruction move = { 0 };

	state_init(&step.before, &explorer->decoder, false);
	instruction_add(&move, EFFECT_ADD_CONSTANT, explorer->program->decoder->frame_register,
			REGISTER_UNUSED, 0);
	state_apply(&step.before, &explorer->decoder, &move, 0, 0);
	return step;
}

void frameless_trace(const struct program *program, const struct function *function,
		     struct trace *trace)
{
	AUTO_FREE struct spot *visits = memory_new(function->size, sizeof(*visits));
	struct explorer explorer = { .program = program,
				     .function = function,
				     .decoder = frameless_decoder(program),
				     .trace = trace,
				     .visits = visits };

	follow_all(&explorer, first_step(&explorer));
	follow_cases(&explorer);
	free(explorer.jumps.items);
	free(explorer.returns.items);
}
