/* What names and substrings say, without reading flags one by one. */
#include <fnmatch.h>

#include "argv/target.h"
#include "base/text.h"
#include "lint/flags.h"

bool matches_in_any_case(const char *name, const char *const *globs)
{
	while (*globs && fnmatch(*globs, name, FNM_CASEFOLD) != 0)
		globs++;
	return *globs != NULL;
}

static bool has_any(const char *text, const char *const *parts)
{
	while (*parts && !strstr(text, *parts))
		parts++;
	return *parts != NULL;
}

bool flags_keep_c_frames(const char *text)
{
	return has_any(text, TEXTS(FLAG_FRAME_POINTER, FLAG_BACK_CHAIN));
}

bool flags_name_wrapper(const char *text)
{
	return has_any(text, TEXTS("fpcc", "fpc++", "fprustc", "fpenv"));
}

bool flags_name_other_platform(const char *text)
{
	return has_any(text, TEXTS("wasm", "wasi", "emscripten", "windows", "mingw", "msvc",
				   "darwin", "apple", "macos", "-none", "-elf-", "eabi", "win32",
				   "djgpp", "os2", "bpf", "bsd"));
}

/* Not BUILDFLAGS, or lex's LFLAGS. */
bool flags_name_links(const char *name)
{
	return matches_in_any_case(name,
				   TEXTS("LDFLAGS*", "LD_FLAGS*", "*[!I]LDFLAGS*", "*[!I]LD_FLAGS*",
					 "LDOPTS", "*LINK*FLAGS*", "*LINK_OPTIONS*", "*LINK_ARG*",
					 "*LINK_LIBRARIES", "*_C_FLAGS*", "*_CXX_FLAGS*"));
}

bool flags_name_is_for_removal(const char *name)
{
	return matches_in_any_case(name, TEXTS("*REMOV*", "*FILTER*", "*EXCLUDE*", "*UNWANTED*",
					       "*IGNORE*", "*UNSUPPORTED*", "*FORBID*", "*BANNED*",
					       "BAD_*", "*_BAD_*", "*HELP", "*USAGE"));
}
