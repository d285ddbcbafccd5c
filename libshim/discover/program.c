#include "discover/program.h"

#include <stdlib.h>

#include "base/sorted.h"

void program_clear(struct program *program)
{
	free(program->code.ranges.items);
	eh_frame_clear(&program->unwind);
	relocations_clear(&program->relocations);
	free(program->list.functions.items);
	free(program->list.labels.items);
	free(program->list.data.items);
	*program = (struct program){ 0 };
}

const struct function *function_list_find(const struct function_list *list, uint64_t address)
{
	const size_t count = COUNT_BELOW(&list->functions, address + 1);
	const struct function *function = count ? &list->functions.items[count - 1] : NULL;

	return function && address < function_end(function) ? function : NULL;
}

bool function_is_cold_by_name(const struct function *function)
{
	return function->name && !(function->flags & FUNCTION_GLOBAL) &&
	       (strstr(function->name, ".cold") || strstr(function->name, ".__part.") ||
		strstr(function->name, "(.text.unlikely"));
}

bool function_starts_at_entry(const struct function *function)
{
	/* Other files can call it, whatever its own FDE claims. */
	if ((function->flags & FUNCTION_GLOBAL) && function->fde &&
	    function->fde->address == function->address)
		return true;
	if ((function->flags & (FUNCTION_CALLED | FUNCTION_MID_FRAME)) != FUNCTION_CALLED)
		return false;
	return function->fde || !function_is_cold_by_name(function);
}

struct instruction program_decode(const struct program *program, uint64_t address)
{
	const struct bytes code = code_map_bytes(&program->code, address);
	struct instruction instruction = { .flow = FLOW_INVALID };

	if (code.size != 0)
		program->decoder->decode(code, &instruction);
	return instruction;
}

bool program_veneer(const struct program *program, uint64_t from, uint64_t to,
		    struct instruction *moved)
{
	if (!program->decoder->has_veneers)
		return false;

	const unsigned length = program->decoder->alignment;
	const struct instruction back = program_decode(program, to + length);
	if (back.flow != FLOW_JUMP || to + (uint64_t)back.displacement != from)
		return false;
	*moved = program_decode(program, to);
	return moved->flow == FLOW_NEXT;
}

static const char *relocated_name(const struct program *program, uint64_t address, uint64_t size)
{
	const struct relocation *relocation =
		relocations_find(&program->relocations, address, size);

	return relocation ? relocations_target(&program->relocations, relocation).name : "";
}

const char *program_callee_name(const struct program *program, const struct instruction *call,
				uint64_t address)
{
	const char *name = program->image->type == ET_REL
				   ? relocated_name(program, address, call->length)
				   : "";

	if (name[0] || (call->flow != FLOW_CALL && !call->through_slot))
		return name;

	uint64_t target = program_target(program, call, address);
	if (call->through_slot)
		return relocated_name(program, target, 1);

	const struct function *callee = function_list_find(&program->list, target);
	if (!callee)
		return "";
	if (callee->name && callee->address == target && !(callee->flags & FUNCTION_PLT))
		return callee->name;
	if (program->decoder->stub_slot(code_map_bytes(&program->code, target), target, &target))
		return relocated_name(program, target, 1);
	return "";
}
