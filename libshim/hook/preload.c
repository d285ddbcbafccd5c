/* The hook's face: the C library's functions that start programs, and a constructor. */
#include <dlfcn.h>
#include <errno.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdint.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "hook/names.h"
#include "hook/program.h"
#include "hook/start.h"
#include "hook/state.h"

#define EXPORTED __attribute__((visibility("default")))

/* NOLINTBEGIN(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name) */

/* So that the compiler lets us test for it. */
#pragma weak getauxval

/* Before glibc 2.34, a program has dlsym() only if it links libdl. Those releases have these. */
#pragma weak dlsym
#pragma weak dlvsym
__attribute__((weak)) void *__libc_dlopen_mode(const char *name, int mode);
__attribute__((weak)) void *__libc_dlsym(void *library, const char *name);

enum real_function {
	REAL_EXECVE,
	REAL_EXECVPE,
	REAL_SPAWN,
	REAL_SPAWNP,
	REAL_COUNT,
};

union function {
	void *address;
	__typeof__(dlsym) *find;
	void *(*find_version)(void *library, const char *name, const char *version);
	__typeof__(execve) *exec;
	__typeof__(posix_spawn) *spawn;
};

struct spawn_arguments {
	pid_t *pid;
	const posix_spawn_file_actions_t *actions;
	const posix_spawnattr_t *attributes;
};

static union function real_functions[REAL_COUNT];

/* A copy if it fits, since programs clear their environment or write their title over it. */
static const char *remembered_state;
static char state_copy[1024];

static union function from_libdl(union function linked, const char *name)
{
	if (!linked.address && __libc_dlsym)
		linked.address = __libc_dlsym(__libc_dlopen_mode("libdl.so.2", RTLD_LAZY), name);
	return linked;
}

/* Before glibc 2.36, dlsym() finds x86-64's first posix_spawn(), which runs any file as a script.
 */
static void *current_spawn(void *found, const char *name)
{
#if defined(__x86_64__) && defined(__GLIBC__)
	const union function finder =
		from_libdl((union function){ .find_version = dlvsym }, "dlvsym");

	if (finder.address && found == finder.find_version(RTLD_NEXT, name, "GLIBC_2.2.5"))
		return finder.find_version(RTLD_NEXT, name, "GLIBC_2.15");
#endif
	(void)name;
	return found;
}

static void find_real_functions(void)
{
	static const char names[REAL_COUNT][16] = { "execve", "execvpe", "posix_spawn",
						    "posix_spawnp" };
	const union function finder = from_libdl((union function){ .find = dlsym }, "dlsym");

	for (size_t i = 0; i < REAL_COUNT; i++) {
		void *found = finder.find(RTLD_NEXT, names[i]);

		real_functions[i].address =
			i >= REAL_SPAWN ? current_spawn(found, names[i]) : found;
	}
}

/* Another library's constructor may start a program before ours has run. */
static union function real(enum real_function function)
{
	if (!real_functions[function].address)
		find_real_functions();
	return real_functions[function];
}

static int call_real(const struct start *start)
{
	const struct spawn_arguments *spawn = start->context;

	if (!spawn)
		return real(start->searches ? REAL_EXECVPE : REAL_EXECVE)
			.exec(start->file, start->argv, start->environment);
	return real(start->searches ? REAL_SPAWNP : REAL_SPAWN)
		.spawn(spawn->pid, start->file, spawn->actions, spawn->attributes, start->argv,
		       start->environment);
}

static bool is_in_wrapper;

static int start_program(const char *file, bool searches, char *const *argv,
			 char *const *environment, struct spawn_arguments *spawn)
{
	const struct start start = { file, searches, argv, environment, call_real, spawn };

	if (is_in_wrapper)
		return call_real(&start);
	return hook_start(&start, remembered_state);
}

/* NOLINTBEGIN(clang-analyzer-valist.Uninitialized): it errs when it is given several files */
/* For the execl() family. With `has_environment`, that follows the arguments. */
static int start_listed(const char *file, bool searches, bool has_environment, const char *first,
			va_list *rest)
{
	const union {
		const char *given;
		char *passed;
	} zeroth = { first };
	size_t count = 0;
	va_list counting;

	va_copy(counting, *rest);
	for (const char *word = first; word; word = va_arg(counting, const char *))
		count++;
	va_end(counting);

	char **argv = __builtin_alloca((count + 1) * sizeof(*argv));
	argv[0] = zeroth.passed;
	for (size_t i = 1; i <= count; i++)
		argv[i] = va_arg(*rest, char *);
	return start_program(file, searches, argv,
			     has_environment ? va_arg(*rest, char *const *) : __environ, NULL);
}
/* NOLINTEND(clang-analyzer-valist.Uninitialized) */

#define DEFINE_LISTED(name, searches, has_environment)                                             \
	EXPORTED int name(const char *file, const char *first, ...)                                \
	{                                                                                          \
		va_list rest;                                                                      \
                                                                                                   \
		va_start(rest, first);                                                             \
		const int result = start_listed(file, searches, has_environment, first, &rest);    \
		va_end(rest);                                                                      \
		return result;                                                                     \
	}

DEFINE_LISTED(execl, false, false)
DEFINE_LISTED(execle, false, true)
DEFINE_LISTED(execlp, true, false)

EXPORTED int execv(const char *file, char *const *argv)
{
	return start_program(file, false, argv, __environ, NULL);
}

EXPORTED int execve(const char *file, char *const *argv, char *const *environment)
{
	return start_program(file, false, argv, environment, NULL);
}

EXPORTED int execvp(const char *file, char *const *argv)
{
	return start_program(file, true, argv, __environ, NULL);
}

EXPORTED int execvpe(const char *file, char *const *argv, char *const *environment)
{
	return start_program(file, true, argv, environment, NULL);
}

EXPORTED int posix_spawn(pid_t *pid, const char *file, const posix_spawn_file_actions_t *actions,
			 const posix_spawnattr_t *attributes, char *const *argv,
			 char *const *environment)
{
	return start_program(file, false, argv, environment,
			     &(struct spawn_arguments){ pid, actions, attributes });
}

EXPORTED int posix_spawnp(pid_t *pid, const char *file, const posix_spawn_file_actions_t *actions,
			  const posix_spawnattr_t *attributes, char *const *argv,
			  char *const *environment)
{
	return start_program(file, true, argv, environment,
			     &(struct spawn_arguments){ pid, actions, attributes });
}

/* For a program with ASan's shared library whose parent had no hook to leave this one out. */
EXPORTED const char *__asan_default_options(void);
EXPORTED const char *__asan_default_options(void)
{
	return "verify_asan_link_order=0";
}

/* NOLINTEND(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name) */

/* musl passes no arguments to a constructor. The kernel puts argc and argv before the variables. */
static char *const *arguments_before(char *const *environment)
{
	char *const *argv = environment - 1;

	for (uintptr_t count = 0; (uintptr_t)argv[-1] != count; count++)
		argv--;
	return argv;
}

/* NOLINTBEGIN(performance-no-int-to-ptr): the kernel passes the pointer as a number */
static const char *started_path(void)
{
	return (const char *)getauxval(AT_EXECFN);
}
/* NOLINTEND(performance-no-int-to-ptr) */

/* A script's arguments are by now its interpreter's, so it cannot start again. */
static bool is_started_directly(char *const *argv, struct span path)
{
	for (size_t i = 1; i <= 2 && argv[i - 1] && argv[i]; i++) {
		if (span_equal(span_of(argv[i]), path))
			return false;
	}
	return getauxval(AT_BASE) != 0;
}

/* A parent without the hook has made none of its decisions, so they are made now. */
static void catch_up(const char *state, bool may_restart)
{
	const struct span path = span_of(started_path());
	char *search_path = hook_variable(__environ, "PATH");
	struct span directories = span_of(search_path);
	bool has_shims = false;

	while (directories.length && !has_shims)
		has_shims = span_starts_with(span_base(span_take(&directories, ":")), SHIMS_PREFIX);
	if (!has_shims && hook_name_kind(span_base(path)) == NAME_PLAIN &&
	    !hook_lists_compiler(state, span_base(path)))
		return;

	const enum program_kind kind = hook_examine(path.start, state);
	is_in_wrapper = kind == PROGRAM_WRAPPER;
	if (has_shims && kind != PROGRAM_DIRECT && !is_in_wrapper)
		hook_remove_from_path(search_path);
	if ((kind == PROGRAM_TOOL || kind == PROGRAM_HOST) && may_restart &&
	    is_started_directly(arguments_before(__environ), path))
		start_program(path.start, false, arguments_before(__environ), __environ, NULL);
}

static void settle_in(void)
{
	const char *state = hook_variable(__environ, HOOK_VARIABLE);
	/* It is, unless another constructor has called setenv(). */
	const bool is_on_stack = (uintptr_t)__environ > (uintptr_t)__builtin_frame_address(0);
	/* If it was loaded in some other way, a new start would load it again, without end. */
	const struct span preload = span_of(hook_variable(__environ, PRELOAD_VARIABLE));

	find_real_functions();
	if (!state)
		return;
	remembered_state = span_of(state).length < sizeof(state_copy) ? state_copy : state;
	if (remembered_state == state_copy)
		span_put(state_copy, span_of(state));
	catch_up(state, is_on_stack && span_starts_with(span_base(preload), HOOK_LIBRARY));
	if (is_on_stack && !is_in_wrapper && hook_was_restored(__environ))
		__environ += 2;
}

__attribute__((constructor)) static void load(void)
{
	const bool has_c_library = getauxval != NULL;

	if (!has_c_library)
		return;

	const int first_errno = errno;
	settle_in();
	errno = first_errno;
}
