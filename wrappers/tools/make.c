/* make and ninja, which compile nothing. Their wrappers only mend the environment of a build. */
#include "tools/make.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/path.h"
#include "base/text.h"
#include "process/injected.h"
#include "process/process.h"
#include "process/search_path.h"
#include "process/self.h"
#include "process/shim_directory.h"
#include "tools/tools.h"
#include "wrapper.h"

char *make_stage_wrapper(const char *launch)
{
	const char *theirs = text_of_variable(STAGE_WRAPPER_VARIABLE);

	if (strstr(theirs, TOOL_NAME_LAUNCH))
		return text_copy(theirs);
	return text_format("%s%s%s", launch, theirs[0] ? " " : "", theirs);
}

/* By its path, in one of make's usual variables, and not yet wrapped. */
static bool names_compiler(char *const *assignments)
{
	for (; assignments && *assignments; assignments++) {
		AUTO_FREE char *name = text_copy_bytes(*assignments, strcspn(*assignments, ":?="));

		if (text_matches_any(name,
				     TEXTS("CC", "CXX", "HOSTCC", "HOSTCXX", "C*_FOR_BUILD")) &&
		    strchr(*assignments, '/') && !strstr(*assignments, MIRROR_PREFIX))
			return true;
	}
	return false;
}

/* After fpenv ran, a script may have put a toolchain on PATH or named one. So it looks again. */
static bool run(struct wrapper *wrapper, struct error *error)
{
	AUTO(strlist_clear) struct strlist argv = { 0 };
	AUTO_FREE char *shims = shim_directory_on_path(SHIMS_PREFIX);

	if (!shims || (text_starts_with(search_path_text(), shims) && !names_compiler(environ) &&
		       !names_compiler(wrapper->typed.items)))
		return wrapper_pass_through(wrapper, error);
	strlist_take(&argv, path_join(shims, "fpenv"));
	strlist_add(&argv, "--");
	strlist_add(&argv, wrapper->tool.path);
	strlist_extend(&argv, &wrapper->typed, 0);
	return process_exec(&argv, error);
}

/* In an injected root, nothing else can give a build a variable. */
static bool run_make(struct wrapper *wrapper, struct error *error)
{
	AUTO_FREE char *displaced = injected_real_file(self_real_path());
	AUTO_FREE char *value = make_stage_wrapper(INJECTED_PREFIX "/bin/" TOOL_NAME_LAUNCH);

	if (displaced)
		setenv(STAGE_WRAPPER_VARIABLE, value, 1);
	return run(wrapper, error);
}

const struct tool make_tool = {
	.role = ROLE_BUILD_SYSTEM,
	.names = TOOL_NAMES({ .name = "make" }, { .name = "gmake" }),
	.takes_no_prefix = true,
	.is_injected = true,
	.run = run_make,
};

const struct tool ninja_tool = {
	.role = ROLE_BUILD_SYSTEM,
	.names = TOOL_NAMES({ .name = "ninja" }, { .name = "ninja-build" }),
	.takes_no_prefix = true,
	.run = run,
};
