/* The function that is being judged. Places in it are offsets from its start. */
#pragma once

#include "discover/program.h"
#include "verify/state.h"

struct subject {
	const struct program *program;
	const struct decoder *decoder;
	const struct function *function;
	struct bytes code;
};

static inline struct subject subject_of(const struct program *program,
					const struct function *function)
{
	return (struct subject){ program, program->decoder, function,
				 program_code_of(program, function) };
}

static inline uint32_t subject_offset(const struct subject *subject, uint64_t address)
{
	return (uint32_t)(address - subject->function->address);
}

static inline bool subject_holds(const struct subject *subject, uint64_t address)
{
	return address - subject->function->address < subject->code.size;
}

/* The state in which a call leaves it. */
static inline struct state subject_entry_state(const struct subject *subject)
{
	struct state state;

	state_init(&state, subject->decoder, subject->function->flags & FUNCTION_GO);
	return state;
}

/* FLOW_INVALID past the end. */
struct instruction subject_decode(const struct subject *subject, uint64_t offset);

/* The name of what the instruction at `offset` calls; empty if there is none. */
const char *subject_callee(const struct subject *subject, uint32_t offset);

/* Whether a jump to `target` leads to code that expects the state which a call leaves. */
bool subject_is_tail_call(const struct subject *subject, uint64_t target);

/* Whether the code at `target` must be judged again, in the state of this jump to it. */
bool subject_makes_side_entry(const struct subject *subject, uint64_t target, bool mid_frame);
