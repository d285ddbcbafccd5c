#include "build/build.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/text.h"
#include "build/build_environment.h"
#include "build/cmake_directories.h"
#include "cli/program.h"
#include "command.h"
#include "hook/program.h"
#include "look/last_look.h"
#include "process/process.h"
#include "process/search_path.h"
#include "process/shim_directory.h"

bool build_list_variables(struct environment *environment, bool wants_hook, struct error *error)
{
	AUTO(build_clear) struct build build = { .wants_hook = wants_hook };

	if (!build_prepare(&build, environment, error))
		return false;
	if (build.hook)
		cmake_directories_search(&build);
	environment_apply(environment);
	environment_set(environment, "PATH", shim_directory_path_with(getenv(HOOK_VARIABLE)));
	return true;
}

static bool is_compiler(const char *command)
{
	AUTO_FREE char *file = search_path_find(command);
	const enum program_kind kind =
		file ? hook_examine(file, getenv(HOOK_VARIABLE)) : PROGRAM_ABSENT;

	return kind == PROGRAM_TOOL || (kind == PROGRAM_WRAPPER && tool_role_of(file));
}

/* The path may be NULL. Returns whether it warned. */
static bool warn_if_gone(const char *path)
{
	if (!path || access(path, F_OK) == 0)
		return false;

	AUTO_FREE char *message = text_format(
		"%s was removed during the build, so a tool may have run unwrapped", path);
	program_say("warning", message);
	return true;
}

int build_run(char *const *words, bool wants_hook)
{
	AUTO(build_clear) struct build build = { .wants_hook = wants_hook, .words = words };
	AUTO(environment_clear) struct environment environment = { 0 };
	AUTO(last_look_clear) struct last_look look = { 0 };
	AUTO(error_clear) struct error error = { 0 };

	if (!build_prepare(&build, &environment, &error))
		return program_complain(error.message);
	environment_apply(&environment);
	if (is_compiler(words[0]))
		return command_exec(words);
	last_look_prepare(&look, &build.config);
	if (build.hook)
		cmake_directories_update(&build, look.seen.is_first);

	const int status = command_supervise(words);
	if (WIFSIGNALED(status))
		return process_end_like(status);
	if (!warn_if_gone(build.shims.directory))
		warn_if_gone(build.hook);
	return last_look_take(&look, WEXITSTATUS(status));
}
