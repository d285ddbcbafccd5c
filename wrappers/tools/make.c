/* make and ninja, which compile nothing. */
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "process/injected.h"
#include "process/self.h"
#include "tools/tools.h"
#include "wrapper.h"

/* GCC's Makefile puts this in front of the compiler that it has just built. */
#define STAGE_WRAPPER_VARIABLE "STAGE_CC_WRAPPER"

/* In an injected root, nothing else can give a build a variable. */
static bool run_make(struct wrapper *wrapper, struct error *error)
{
	const char *theirs = text_of_variable(STAGE_WRAPPER_VARIABLE);
	AUTO_FREE char *displaced = injected_real_file(self_real_path());
	AUTO_FREE char *value = text_format(INJECTED_PREFIX "/bin/" TOOL_NAME_LAUNCH "%s%s",
					    theirs[0] ? " " : "", theirs);

	if (displaced && !strstr(theirs, TOOL_NAME_LAUNCH))
		setenv(STAGE_WRAPPER_VARIABLE, value, 1);
	return wrapper_pass_through(wrapper, error);
}

const struct tool make_tool = {
	.role = ROLE_BUILD_SYSTEM,
	.names = TOOL_NAMES({ .name = "make", .has_no_shim = true },
			    { .name = "gmake", .has_no_shim = true }),
	.takes_no_prefix = true,
	.is_injected = true,
	.run = run_make,
};

/* A build directory of release 0.1.0 may have stored the path of its shim. */
const struct tool ninja_tool = {
	.role = ROLE_BUILD_SYSTEM,
	.names = TOOL_NAMES({ .name = "ninja", .has_no_shim = true },
			    { .name = "ninja-build", .has_no_shim = true }),
	.takes_no_prefix = true,
	.run = wrapper_pass_through,
};
