#include "verify/subject.h"

struct instruction subject_decode(const struct subject *subject, uint64_t offset)
{
	struct instruction instruction = { .flow = FLOW_INVALID };

	if (offset < subject->code.size)
		subject->decoder->decode(bytes_from(subject->code, offset), &instruction);
	return instruction;
}

const char *subject_callee(const struct subject *subject, uint32_t offset)
{
	const struct instruction call = subject_decode(subject, offset);

	return program_callee_name(subject->program, &call, subject->function->address + offset);
}

bool subject_is_tail_call(const struct subject *subject, uint64_t target)
{
	const struct function *to = function_list_find(&subject->program->list, target);

	if (target == function_end(subject->function))
		return false;
	return !to || (to->flags & FUNCTION_PLT) ||
	       (to->address == target && function_starts_at_entry(to));
}

bool subject_makes_side_entry(const struct subject *subject, uint64_t target, bool mid_frame)
{
	const struct function *from = subject->function;

	/* A cold part and its parent each have unwind rows, which say the same as the jump. */
	if (from->fde && (!mid_frame || (from->flags & FUNCTION_MID_FRAME)))
		return false;

	const struct function *to = function_list_find(&subject->program->list, target);
	if (!to || (from->fde && (to->flags & FUNCTION_MID_FRAME)))
		return false;
	return mid_frame || target != to->address || (to->name && !function_starts_at_entry(to));
}
