/* What a program's name, such as aarch64-linux-gnu-g++-12, says about it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "tools/tools.h"

/* The list ends in NULL. */
extern const struct tool *const wrapped_tools[];

/* Stands for any other program, which runs unchanged. */
extern const struct tool unknown_tool;

struct tool_name {
	const struct tool *tool; /* never NULL: any other program has ROLE_UNKNOWN */
	enum tool_family family;
	bool has_no_shim;
	size_t prefix_length; /* of "aarch64-linux-gnu" in the base name; 0 without a prefix */
};

struct tool_name tool_name_parse(const char *path);
enum tool_role tool_role_of(const char *path);

/* What the program `file` is when it runs under the name `called`, as clang does as clang-cl. */
const struct tool *tool_called_as(const char *file, const char *called);
