#include "tool_name.h"

#include <string.h>

#include "base/path.h"
#include "base/text.h"
#include "wrapper.h"

#define ADDRESS_OF_TOOL(name) &name##_tool,
const struct tool *const wrapped_tools[] = { FOR_EACH_TOOL(ADDRESS_OF_TOOL) NULL };

const struct tool unknown_tool = { .role = ROLE_UNKNOWN, .run = wrapper_pass_through };

/* Nothing, "-12", "-4.8", "19", or the thread model of MinGW's compilers. */
static bool is_version_suffix(const char *suffix)
{
	suffix += strspn(suffix, "-.0123456789");
	return !suffix[0] || text_equal(suffix, "posix") || text_equal(suffix, "win32");
}

static const struct tool_spelling *spelling_of(const struct tool *tool, const char *name)
{
	for (const struct tool_spelling *spelling = tool->names; spelling->name; spelling++) {
		const char *suffix =
			name[0] == spelling->name[0] ? text_after(name, spelling->name) : NULL;

		if (suffix && is_version_suffix(suffix))
			return spelling;
	}
	return NULL;
}

struct tool_name tool_name_parse(const char *path)
{
	const char *name = path_base(path);

	for (size_t start = 0;; start++) {
		for (const struct tool *const *tool = wrapped_tools; *tool; tool++) {
			const struct tool_spelling *spelling = spelling_of(*tool, name + start);

			if (spelling && !(start && (*tool)->takes_no_prefix))
				return (struct tool_name){ *tool, spelling->family,
							   spelling->has_no_shim,
							   start ? start - 1 : 0 };
		}
		start += strcspn(name + start, "-");
		if (!name[start])
			return (struct tool_name){ .tool = &unknown_tool };
	}
}

enum tool_role tool_role_of(const char *path)
{
	return tool_name_parse(path).tool->role;
}

const struct tool *tool_called_as(const char *file, const char *called)
{
	const struct tool *by_call = tool_name_parse(called).tool;
	const struct tool *by_file = tool_name_parse(file).tool;

	if (by_file->other_programs && text_matches_any(path_base(called), by_file->other_programs))
		return &unknown_tool;
	return by_call->role != ROLE_UNKNOWN ? by_call : by_file;
}
