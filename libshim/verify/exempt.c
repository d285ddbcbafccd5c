#include "verify/exempt.h"

#include "base/text.h"
#include "verify/outlined.h"
#include "verify/rows.h"

/* Upper bounds, in bytes. */
enum {
	TERMINATE_PROLOGUE_SIZE = 12,
	CROSSCALL_PROLOGUE_SIZE = 16,
};

static const struct {
	uint32_t flag;
	enum reason reason;
} flag_reasons[] = {
	{ FUNCTION_PLT, REASON_PLT },
	{ FUNCTION_INIT_FINI, REASON_INIT_FINI },
	{ FUNCTION_ENTRY_POINT, REASON_ENTRY_POINT },
	{ FUNCTION_CRTSTUFF, REASON_CRTSTUFF },
	{ FUNCTION_STRAY_BYTES, REASON_NO_FUNCTION },
};

/*
 * Functions that clang makes with no source and without the attributes that flags give to the
 * others. No C or C++ program may define these names: they are reserved, or hold a dot.
 */
static const char *const invented_prefixes[] = {
	"__clang_call_terminate",
	"__llvm_gcov_",
	"__llvm_profile_init",
	"__llvm_profile_register_functions",
	"__llvm_profile_runtime_user",
	"__cfi_check",
	"asan.module_",
	"hwasan.module_",
	"msan.module_",
	"tsan.module_",
	"memprof.module_",
	"sancov.module_",
};

/* Its instruction is judged in the function that it was moved from. */
static bool is_veneer(const struct program *program, const struct function *function)
{
	const unsigned length = program->decoder->alignment;
	struct instruction moved;

	if (!program->decoder->has_veneers || function->size != 2 * length || function->fde)
		return false;

	const struct instruction back = program_decode(program, function->address + length);
	const uint64_t from = function->address + (uint64_t)back.displacement;
	const struct instruction there = program_decode(program, from);
	return there.flow == FLOW_JUMP &&
	       from + (uint64_t)there.displacement == function->address &&
	       program_veneer(program, from, function->address, &moved);
}

enum reason exempt_by_kind(const struct program *program, const struct function *function)
{
	for (size_t i = 0; i < ARRAY_SIZE(flag_reasons); i++) {
		if (function->flags & flag_reasons[i].flag)
			return flag_reasons[i].reason;
	}
	/* The kernel enters a signal trampoline, and its FDE starts a byte before the code. */
	if (function->fde && program->unwind.cies.items[function->fde->cie].signal_frame)
		return REASON_ENTRY_POINT;
	return is_veneer(program, function) ? REASON_PLT : REASON_NONE;
}

static bool has_invented_name(const struct function *function)
{
	for (size_t i = 0; function->name && i < ARRAY_SIZE(invented_prefixes); i++) {
		if (text_starts_with(function->name, invented_prefixes[i]))
			return true;
	}
	return false;
}

static bool calls_by_name(const struct subject *subject, uint32_t offset, const char *name)
{
	return text_equal(subject_callee(subject, offset), name);
}

/* __clang_call_terminate, by what it does, for stripped files. */
static bool is_terminate_helper(const struct subject *subject, uint32_t call)
{
	return call <= TERMINATE_PROLOGUE_SIZE &&
	       calls_by_name(subject, call + subject_decode(subject, call).length,
			     "_ZSt9terminatev") &&
	       calls_by_name(subject, call, "__cxa_begin_catch");
}

/*
 * At -O0, clang 19 and later call a coroutine's await_suspend() through a wrapper of their own. In
 * clang 19 it has no symbol, but it starts by making the coroutine's handle from its address.
 */
static bool is_coroutine_wrapper(const struct subject *subject, uint32_t offset)
{
	if (subject->function->name)
		return strstr(subject->function->name, ".__await_suspend_wrapper__");

	const char *callee = "";

	/* A sanitizer's calls may come first. */
	for (struct instruction next; offset < subject->code.size; offset += next.length) {
		next = subject_decode(subject, offset);
		if (next.flow != FLOW_CALL && next.flow != FLOW_INDIRECT_CALL)
			continue;
		callee = subject_callee(subject, offset);
		if (!text_starts_with(callee, "__"))
			break;
	}
	return text_starts_with(callee, "_ZNSt") && strstr(callee, "16coroutine_handle") &&
	       strstr(callee, "E12from_address");
}

/* clang's resolver for target_clones starts by running the constructor that finds the CPU. */
static bool is_clones_resolver(const struct subject *subject, uint32_t offset)
{
	if (!(subject->function->flags & FUNCTION_RESOLVER))
		return false;

	const struct instruction call = subject_decode(subject, offset);
	const struct function *callee = function_list_find(
		&subject->program->list,
		program_target(subject->program, &call, subject->function->address + offset));
	return calls_by_name(subject, offset, "__cpu_indicator_init") ||
	       calls_by_name(subject, offset, "__init_cpu_features_resolver") ||
	       (call.flow == FLOW_CALL && callee && !callee->name &&
		(callee->flags & FUNCTION_CONSTRUCTOR));
}

/*
 * crosscall, through which C starts Go on a new thread. It is the runtime's assembly, but goes
 * through the C compiler and so is not in Go's table. No compiler saves registers in its order.
 */
static bool is_go_crosscall(const struct subject *subject, uint32_t call)
{
	return subject->program->list.has_go && call <= CROSSCALL_PROLOGUE_SIZE &&
	       bytes_start_with(subject->code, "\x53\x55\x41\x54\x41\x55\x41\x56\x41\x57") &&
	       subject_decode(subject, call).flow == FLOW_INDIRECT_CALL;
}

/* Go's linker gives a plugin or a shared library a constructor that registers it. */
static bool is_go_registration(const struct subject *subject, uint32_t call)
{
	return subject->program->list.has_go &&
	       strstr(subject_callee(subject, call), "runtime.addmoduledata");
}

/* A thread's first function says that it has no return address. */
static bool is_outermost(struct walk *walk)
{
	const struct progress *progress = &walk->progress;

	if (state_has_saved(&progress->fault_state, VALUE_CALLER_FRAME) ||
	    (progress->fault.reason != REASON_CLOBBERED &&
	     !(walk->subject.function->flags & FUNCTION_MID_FRAME)))
		return false;

	const struct unwind_row *row = rows_find(&walk->subject, &walk->rows, progress->fault.at);
	return row && row->return_address.kind == UNWIND_UNDEFINED;
}

enum reason exempt_by_fault(struct walk *walk)
{
	const struct subject *subject = &walk->subject;
	const struct fault fault = walk->progress.fault;

	if ((subject->function->flags & FUNCTION_GO_LIBRARY_ASSEMBLY) ||
	    is_go_crosscall(subject, fault.at) || is_go_registration(subject, fault.at))
		return REASON_GO_RUNTIME;
	/* Before Go 1.21, a wrapper for assembly that needs no stack gets no frame. */
	if ((subject->function->flags & FUNCTION_GO_GENERATED) && fault.at == 0 &&
	    fault.reason == REASON_CALL_WITHOUT_FRAME)
		return REASON_COMPILER_HELPER;
	if (is_outermost(walk))
		return REASON_ENTRY_POINT;
	if (has_invented_name(subject->function))
		return REASON_COMPILER_HELPER;
	if (fault.reason == REASON_CALL_WITHOUT_FRAME &&
	    (is_terminate_helper(subject, fault.at) || is_clones_resolver(subject, fault.at) ||
	     is_coroutine_wrapper(subject, fault.at)))
		return REASON_COMPILER_HELPER;
	if (outlined_is_at(subject->program, subject->function->address, false))
		return REASON_OUTLINED;
	return REASON_NONE;
}
