#include "sampled/thread_entry.h"

#include "base/text.h"
#include "elf/unwind_rows.h"

enum {
	/* start_thread has about 1,200 bytes. This keeps the look at a function cheap. */
	LARGEST_STARTER = 4096,
	LARGEST_C_LIBRARY = 4 << 20,
};

static const char *const entry_names[] = {
	"__libc_start_main",      "__libc_start_main_impl",
	"__libc_start_call_main", "libc_start_main_stage2",
	"start_thread",           "runtime.goexit",
	"runtime.goexit.abi0",    "runtime.mstart*",
	"runtime.rt0_go*",        NULL,
};

/* A thread's first function says that it has no return address. */
static bool is_outermost(const struct program *program, const struct function *function)
{
	AUTO(unwind_rows_clear) struct unwind_rows rows = { 0 };

	if (!function->fde || function->size > LARGEST_STARTER ||
	    !(function->flags & FUNCTION_MID_FRAME))
		return false;

	const struct unwind_row *row = unwind_rows_find(&rows, &program->unwind, function->fde,
							UNWIND_NO_REGISTER, function->address);
	return row && row->return_address.kind == UNWIND_UNDEFINED;
}

static bool defines(const struct program *program, const char *name)
{
	for (size_t i = 0; i < program->list.functions.count; i++) {
		const char *defined = program->list.functions.items[i].name;

		if (defined && text_equal(defined, name))
			return true;
	}
	return false;
}

static bool calls_any(const struct program *program, const struct function *function,
		      const char *const *names)
{
	const struct bytes code = program_code_of(program, function);
	struct instruction instruction;

	for (size_t offset = 0; offset < code.size; offset += instruction.length) {
		program->decoder->decode(bytes_from(code, offset), &instruction);
		if (instruction.flow == FLOW_INVALID)
			return false;
		if (instruction.flow == FLOW_CALL &&
		    text_is_any(
			    program_callee_name(program, &instruction, function->address + offset),
			    names))
			return true;
	}
	return false;
}

/*
 * A stripped C library has no names for the callers of main and of a thread's function. In glibc
 * they are the two that call _setjmp, for cancellation; in musl, those that go on to exit.
 */
static bool is_nameless_starter(const struct program *program, const struct function *function)
{
	if (function->name || !program->decoder || function->size > LARGEST_STARTER ||
	    program->code.total_size > LARGEST_C_LIBRARY)
		return false;
	if (calls_any(program, function, TEXTS("_setjmp")))
		return defines(program, "pthread_create") || defines(program, "__libc_start_main");
	return calls_any(program, function, TEXTS("exit", "pthread_exit")) &&
	       defines(program, "__dls3");
}

bool thread_entry_is(const struct program *program, const struct function *function)
{
	return (function->name && text_matches_any(function->name, entry_names)) ||
	       (function->flags & FUNCTION_ENTRY_POINT) || is_outermost(program, function) ||
	       is_nameless_starter(program, function);
}
