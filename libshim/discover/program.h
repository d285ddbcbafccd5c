/* All that is read from an image before its functions are judged. Judging only reads it. */
#pragma once

#include "decode/decoder.h"
#include "elf/code.h"
#include "elf/eh_frame.h"
#include "elf/relocations.h"

enum function_flag {
	/* It is entered by calls: so says its symbol's type, an FDE, Go's table or a call to it. */
	FUNCTION_CALLED = 1 << 0,
	/* A table gives its extent. Otherwise it may hold several functions, or data. */
	FUNCTION_SIZED = 1 << 1,
	/* Other files can call it. */
	FUNCTION_GLOBAL = 1 << 2,
	/* Its FDE may describe a frame at its first instruction, as for a cold part. */
	FUNCTION_MID_FRAME = 1 << 3,
	/* The next function cuts it short, so execution may run on into that one. */
	FUNCTION_RUNS_ON = 1 << 4,
	FUNCTION_GO = 1 << 5,
	FUNCTION_GO_LIBRARY_ASSEMBLY = 1 << 6,
	/* From the compiler's crtbegin or crtend file. */
	FUNCTION_CRTSTUFF = 1 << 7,
	/* The resolver of an indirect function. */
	FUNCTION_RESOLVER = 1 << 8,
	/* Stubs of the dynamic linker. */
	FUNCTION_PLT = 1 << 9,
	/* The .init or .fini section. */
	FUNCTION_INIT_FINI = 1 << 10,
	/* Bytes that belong to no function and do not decode as one. */
	FUNCTION_STRAY_BYTES = 1 << 11,
	FUNCTION_ENTRY_POINT = 1 << 12,
	FUNCTION_CONSTRUCTOR = 1 << 13,
	FUNCTION_DESTRUCTOR = 1 << 14,
	FUNCTION_GO_GENERATED = 1 << 15,
};

struct function {
	uint64_t address;
	const char *name;      /* NULL without a symbol */
	const struct fde *fde; /* the one that covers its start, or NULL */
	uint32_t size;
	uint32_t flags;
};

struct functions {
	struct function *items;
	size_t count;
	size_t capacity;
};

struct address_range {
	uint64_t address;
	uint64_t end;
};

/* All sorted. */
struct function_list {
	struct functions functions;          /* disjoint, and each within one range of code */
	struct functions labels;             /* symbols with no size, outside the functions */
	ARRAY_OF(struct address_range) data; /* disjoint parts of the code that symbols call data */
	bool has_go;
};

struct program {
	const struct image *image;
	const struct decoder *decoder; /* NULL for ARCH_OTHER */
	struct code_map code;
	struct eh_frame unwind;
	struct relocations relocations;
	struct function_list list;
};

void program_clear(struct program *program);

/* The function that holds `address`, or NULL. */
const struct function *function_list_find(const struct function_list *list, uint64_t address);

static inline uint64_t function_end(const struct function *function)
{
	return function->address + function->size;
}

/*
 * Compilers type their cold parts as functions, so with no FDE only the name tells them apart.
 * Go's linker may give one the name of its section.
 */
bool function_is_cold_by_name(const struct function *function);

/* Whether the function is known to start as calls leave it, with no frame of its own yet. */
bool function_starts_at_entry(const struct function *function);

static inline struct bytes program_code_of(const struct program *program,
					   const struct function *function)
{
	return bytes_slice(code_map_bytes(&program->code, function->address), 0, function->size);
}

/* Where the direct branch, jump or call at `address` goes. */
static inline uint64_t program_target(const struct program *program,
				      const struct instruction *instruction, uint64_t address)
{
	const struct relocation *relocation =
		program->image->type == ET_REL
			? relocations_find(&program->relocations, address, instruction->length)
			: NULL;

	return relocation ? relocations_branch_target(&program->relocations, relocation, address,
						      instruction->length)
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
