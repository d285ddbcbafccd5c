#include "verify/program.h"

#include <stdlib.h>

#include "verify/gaps.h"

bool program_load(struct program *program, const struct image *image, struct error *error)
{
	*program = (struct program){ .image = image, .decoder = decoder_for(image->arch) };
	if (!code_map_read(&program->code, image, error) ||
	    !eh_frame_read(&program->unwind, image, error) ||
	    !relocations_read(&program->relocations, image, error) ||
	    !function_list_read(&program->list, image, &program->code, &program->unwind, error))
		return false;
	gaps_fill(program);
	return true;
}

void program_clear(struct program *program)
{
	free(program->code.ranges.items);
	eh_frame_clear(&program->unwind);
	relocations_clear(&program->relocations);
	function_list_clear(&program->list);
	*program = (struct program){ 0 };
}

uint64_t program_relocated_target(const struct program *program,
				  const struct instruction *instruction, uint64_t address)
{
	/* Most are short x86 jumps that the assembler has filled in. */
	const bool is_settled = program->image->arch == ARCH_X86_64 && instruction->length == 2 &&
				instruction->displacement != 2;
	const struct relocation *relocation =
		is_settled ? NULL
			   : relocations_find(&program->relocations, address, instruction->length);

	if (!relocation)
		return address + (uint64_t)instruction->displacement;

	const struct symbol target = relocations_target(&program->relocations, relocation);
	if (!target.section)
		return ADDRESS_ELSEWHERE;
	/* x86 counts from the instruction's end, and patches a field that is not at its start. */
	if (relocation->address != address)
		return target.address + (address + instruction->length - relocation->address);
	return target.address;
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
