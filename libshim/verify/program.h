/* All that is read from an image before its functions are judged. Judging only reads it. */
#pragma once

#include "decode/decoder.h"
#include "elf/functions.h"
#include "elf/relocations.h"

struct program {
	const struct image *image;
	const struct decoder *decoder;
	struct code_map code;
	struct eh_frame unwind;
	struct relocations relocations;
	struct function_list list;
};

/* The target of a branch to a symbol that an object does not define. */
#define ADDRESS_ELSEWHERE UINT64_MAX

static inline struct bytes program_code_of(const struct program *program,
					   const struct function *function)
{
	return bytes_slice(code_map_bytes(&program->code, function->address), 0, function->size);
}

/* Where a relocation sends the branch, jump or call of `length` bytes at `address`. */
uint64_t program_relocated_target(const struct program *program,
				  const struct relocation *relocation, uint64_t address,
				  unsigned length);

/* Where the direct branch, jump or call at `address` goes. */
static inline uint64_t program_target(const struct program *program,
				      const struct instruction *instruction, uint64_t address)
{
	const struct relocation *relocation =
		program->image->type == ET_REL
			? relocations_find(&program->relocations, address, instruction->length)
			: NULL;

	return relocation
		       ? program_relocated_target(program, relocation, address, instruction->length)
		       : address + (uint64_t)instruction->displacement;
}

/* Whether real code could jump there: data that happens to decode jumps anywhere. */
static inline bool program_is_believable_target(const struct program *program, uint64_t target)
{
	/* A weak function that is not there is called at 0, and an unreachable block is empty. */
	return code_map_find(&program->code, target) || target == ADDRESS_ELSEWHERE ||
	       target == 0 || code_map_find(&program->code, target - 1);
}

/* FLOW_INVALID where there is no code. */
struct instruction program_decode(const struct program *program, uint64_t address);

/*
 * To work around faults of the Cortex-A53, linkers move an instruction to a veneer, jump there
 * and jump back. Returns whether the jump at `from` to `to` is one of those, and the instruction.
 */
bool program_veneer(const struct program *program, uint64_t from, uint64_t to,
		    struct instruction *moved);

/* The name of what the call at `address` calls, also through the PLT; empty if it has none. */
const char *program_callee_name(const struct program *program, const struct instruction *call,
				uint64_t address);
