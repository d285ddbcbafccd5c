/* What a program's name says about it, such as aarch64-linux-gnu-g++-12. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* A name of fpcc under which its first argument is the compiler, whatever that is called. */
#define TOOL_NAME_LAUNCH "fpcc-launch"

enum tool_kind {
	TOOL_UNKNOWN,
	TOOL_CC,
	TOOL_CXX,
	TOOL_LD,
	TOOL_RUSTC,
	TOOL_GO,
	TOOL_ZIG,
	TOOL_STRIP,
	TOOL_LAUNCHER, /* runs the compiler that is its first argument */
};

enum tool_family {
	FAMILY_UNKNOWN,
	FAMILY_GCC,
	FAMILY_CLANG,
	FAMILY_FPCC, /* one of our own names */
};

struct tool_name {
	enum tool_kind kind;
	enum tool_family family;
	size_t prefix_length; /* of "aarch64-linux-gnu" in the base name; 0 without a prefix */
};

struct tool_name tool_name_parse(const char *path);
