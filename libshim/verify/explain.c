#include "verify/explain.h"

#include <stdlib.h>

#include "verify/analysis.h"

static uint32_t previous_step(const struct trace *trace, uint32_t index)
{
	return trace->steps.items[index].previous;
}

/* Data in the frame register shows later than the write that is at fault. */
static uint32_t step_at_fault(const struct trace *trace, uint32_t offset)
{
	for (uint32_t index = trace->last; index != TRACE_NO_STEP;
	     index = previous_step(trace, index)) {
		if (trace->steps.items[index].offset == offset)
			return index;
	}
	return trace->last;
}

static uint32_t first_step_in_frame(const struct trace *trace)
{
	for (uint32_t index = 0; index < trace->steps.count; index++) {
		if (trace->steps.items[index].before.had_frame)
			return index;
	}
	return TRACE_NO_STEP;
}

static struct explained_step describe(const struct subject *subject,
				      const struct trace_step *traced)
{
	struct explained_step step = { .address = subject->function->address + traced->offset,
				       .instruction = subject_decode(subject, traced->offset),
				       .callee = "",
				       .before = traced->before };

	step.bytes = bytes_slice(subject->code, traced->offset, step.instruction.length);
	step.target = program_target(subject->program, &step.instruction, step.address);
	if (step.instruction.flow == FLOW_CALL || step.instruction.flow == FLOW_INDIRECT_CALL)
		step.callee = subject_callee(subject, traced->offset);
	return step;
}

struct explanation explain_function(const struct verifier *verifier,
				    const struct function *function)
{
	const struct program *program = &verifier->program;
	struct trace trace = { .last = TRACE_NO_STEP };
	AUTO(walk_clear) struct walk walk = { .trace = &trace };
	const struct judgement judgement = analyse_function(
		&walk, program, function, verifier_entries_into(verifier, function));
	struct explanation explanation = { .finding = finding_of(function, judgement) };
	const uint32_t last = judgement.verdict == VERDICT_FRAMED ? first_step_in_frame(&trace)
			      : judgement.verdict == VERDICT_EXEMPT
				      ? TRACE_NO_STEP
				      : step_at_fault(&trace, judgement.at);
	size_t count = 0;

	for (uint32_t index = last; index != TRACE_NO_STEP; index = previous_step(&trace, index))
		count++;
	ARRAY_RESERVE(&explanation.steps, count);
	explanation.steps.count = count;
	for (uint32_t index = last; index != TRACE_NO_STEP; index = previous_step(&trace, index))
		explanation.steps.items[--count] =
			describe(&walk.subject, &trace.steps.items[index]);
	free(trace.steps.items);
	return explanation;
}
