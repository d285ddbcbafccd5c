/* All that is read from an image before its functions are judged. Judging only reads it. */
#pragma once

#include "elf/functions.h"
#include "elf/relocations.h"
#include "verify/decoder.h"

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

bool program_load(struct program *program, const struct image *image, struct error *error);
void program_clear(struct program *program);

static inline struct bytes program_code_of(const struct program *program,
					   const struct function *function)
{
	return bytes_slice(code_map_bytes(&program->code, function->address), 0, function->size);
}

uint64_t program_relocated_target(const struct program *program,
				  const struct instruction *instruction, uint64_t address);

/* Where the direct branch, jump or call at `address` goes. */
static inline uint64_t program_target(const struct program *program,
				      const struct instruction *instruction, uint64_t address)
{
	if (program->image->type == ET_REL)
		return program_relocated_target(program, instruction, address);
	return address + (uint64_t)instruction->displacement;
}

/* The name of what the call at `address` calls, also through the PLT; empty if it has none. */
const char *program_callee_name(const struct program *program, const struct instruction *call,
				uint64_t address);
