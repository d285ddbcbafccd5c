#include "argv/tool_name.h"

#include <string.h>

#include "base/path.h"
#include "base/text.h"

static const struct known_tool {
	const char *name;
	enum tool_kind kind;
	enum tool_family family;
} known_tools[] = {
	{ "fpcc", TOOL_CC, FAMILY_FPCC },
	{ "fpc++", TOOL_CXX, FAMILY_FPCC },
	{ "fpld", TOOL_LD, FAMILY_FPCC },
	{ "fprustc", TOOL_RUSTC, FAMILY_FPCC },
	{ TOOL_NAME_LAUNCH, TOOL_CC, FAMILY_FPCC },
	{ "cc", TOOL_CC, FAMILY_UNKNOWN },
	{ "c89", TOOL_CC, FAMILY_UNKNOWN },
	{ "c99", TOOL_CC, FAMILY_UNKNOWN },
	{ "c++", TOOL_CXX, FAMILY_UNKNOWN },
	{ "gcc", TOOL_CC, FAMILY_GCC },
	{ "g++", TOOL_CXX, FAMILY_GCC },
	{ "gfortran", TOOL_CC, FAMILY_GCC },
	{ "clang", TOOL_CC, FAMILY_CLANG },
	{ "clang++", TOOL_CXX, FAMILY_CLANG },
	{ "ld", TOOL_LD, FAMILY_UNKNOWN },
	{ "ld.bfd", TOOL_LD, FAMILY_UNKNOWN },
	{ "ld.gold", TOOL_LD, FAMILY_UNKNOWN },
	{ "ld.lld", TOOL_LD, FAMILY_UNKNOWN },
	{ "ld.mold", TOOL_LD, FAMILY_UNKNOWN },
	{ "gold", TOOL_LD, FAMILY_UNKNOWN },
	{ "lld", TOOL_LD, FAMILY_UNKNOWN },
	{ "mold", TOOL_LD, FAMILY_UNKNOWN },
	{ "rustc", TOOL_RUSTC, FAMILY_UNKNOWN },
	{ "clippy-driver", TOOL_RUSTC, FAMILY_UNKNOWN },
	{ "go", TOOL_GO, FAMILY_UNKNOWN },
	{ "zig", TOOL_ZIG, FAMILY_UNKNOWN },
	{ "strip", TOOL_STRIP, FAMILY_UNKNOWN },
	{ "ccache", TOOL_LAUNCHER, FAMILY_UNKNOWN },
	{ "sccache", TOOL_LAUNCHER, FAMILY_UNKNOWN },
	{ "distcc", TOOL_LAUNCHER, FAMILY_UNKNOWN },
	{ "icecc", TOOL_LAUNCHER, FAMILY_UNKNOWN },
};

/* Nothing, "-12", "-4.8", "19", or the thread model of MinGW's compilers. */
static bool is_version_suffix(const char *suffix)
{
	suffix += strspn(suffix, "-.0123456789");
	return !suffix[0] || text_equal(suffix, "posix") || text_equal(suffix, "win32");
}

struct tool_name tool_name_parse(const char *path)
{
	const char *name = path_base(path);

	for (size_t start = 0;; start++) {
		for (size_t i = 0; i < ARRAY_SIZE(known_tools); i++) {
			const struct known_tool *tool = &known_tools[i];
			const char *suffix = text_after(name + start, tool->name);

			/* Go has no cross names, and protoc-gen-go is no Go. */
			if (suffix && is_version_suffix(suffix) &&
			    !(start && tool->kind == TOOL_GO))
				return (struct tool_name){ tool->kind, tool->family,
							   start ? start - 1 : 0 };
		}
		start += strcspn(name + start, "-");
		if (!name[start])
			return (struct tool_name){ TOOL_UNKNOWN, FAMILY_UNKNOWN, 0 };
	}
}
