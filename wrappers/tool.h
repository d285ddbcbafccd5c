/* All that is particular to one wrapped tool. Each is described by its own file in tools/. */
#pragma once

#include "argv/response_file.h"
#include "config/settings.h"
#include "process/real_tool.h"

struct link_method;
struct wrapper;

/* The part that a tool plays in a build. */
enum tool_role {
	ROLE_UNKNOWN,
	ROLE_C_COMPILER, /* it takes gcc's options, and can be what $CC names */
	ROLE_OTHER_COMPILER,
	ROLE_LINKER,
	ROLE_LAUNCHER,     /* it runs the compiler that is its first argument */
	ROLE_BUILD_SYSTEM, /* it runs the commands of a build file */
	ROLE_UTILITY,
};

/* A name without its target prefix and its version, as `gcc` is for aarch64-linux-gnu-gcc-12. */
struct tool_spelling {
	const char *name;
	enum tool_family family;
	bool has_no_shim; /* it has other uses too, or is only ever run by its path */
};

#define TOOL_NAMES(...) ((const struct tool_spelling[]){ __VA_ARGS__, { 0 } })

struct tool {
	enum tool_role role;
	const struct tool_spelling *names;
	bool takes_no_prefix;
	bool is_injected;                  /* by fpenv --install */
	const char *const *other_programs; /* globs: under these names, its file is not this tool */

	const char *own_name; /* under which fpcc runs the tool that `setting` names; or NULL */
	enum setting setting;
	const char *if_missing; /* advice for when that tool is not installed; or NULL */

	/* Does the wrapper's work, and sets its `status`. */
	bool (*run)(struct wrapper *wrapper, struct error *error);
	enum response_syntax syntax;
	bool always_expands; /* it reads response files, whatever its other arguments are */
	const char *const *launchers; /* globs for those that can run it; or NULL */
	const char
		*source_suffix; /* if set, a leading program without it is a launcher or the tool */
	bool is_build_tool;     /* it runs other programs, which may run it again */

	bool strips_all_or_nothing;            /* and without being asked, unless it is given -g */
	const struct link_method *link_method; /* NULL for a linker, or a driver that runs one */
};
