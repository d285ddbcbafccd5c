#include "build/named_compilers.h"

#include <string.h>

#include "argv/response_file.h"
#include "base/path.h"
#include "base/text.h"
#include "hook/names.h"
#include "process/compiler_facts.h"
#include "process/search_path.h"

/* Those of make, autoconf, CMake, Meson, Kbuild, conda and the cc crate. */
static const char *const *const c_variables =
	TEXTS("CC", "CXX", "CC_FOR_BUILD", "CXX_FOR_BUILD", "HOSTCC", "HOSTCXX", "HOST_CC",
	      "HOST_CXX", "TARGET_CC", "TARGET_CXX", "CC_*linux*", "CXX_*linux*",
	      "-DCMAKE_C_COMPILER", "-DCMAKE_CXX_COMPILER");

/* Each start of a program of this name will be caught, so `nice` or `python3` must not pass. */
static bool is_compiler(const char *word, bool is_alone)
{
	AUTO(real_tool_clear) struct real_tool tool = { .path = search_path_find(word) };
	AUTO(error_clear) struct error ignored = { 0 };
	struct target target;

	/* The build may yet make it. */
	if (!tool.path)
		return is_alone;
	return compiler_target(&tool, &(struct cc_command){ 0 }, &target, &ignored) &&
	       target.is_linux;
}

static void add_from_value(struct strlist *names, const char *value)
{
	AUTO(strlist_clear) struct strlist words = { 0 };

	response_split(value, RESPONSE_GNU, &words);
	for (size_t i = 0; i < words.count; i++) {
		const char *name = path_base(words.items[i]);
		const enum name_kind kind = hook_name_kind(span_of(name));

		if (kind == NAME_C_COMPILER || text_equal(name, "zig"))
			return;
	}
	for (size_t i = 0; i < words.count; i++) {
		const char *name = path_base(words.items[i]);

		if (words.items[i][0] != '-' && name[0] && !strpbrk(name, ":=") &&
		    hook_name_kind(span_of(name)) == NAME_PLAIN && !strlist_contains(names, name) &&
		    is_compiler(words.items[i], words.count == 1))
			strlist_add(names, name);
	}
}

void named_compilers_add(struct strlist *names, char *const *assignments)
{
	for (; assignments && *assignments; assignments++) {
		const char *value = strchr(*assignments, '=');
		/* make also takes CC:=VALUE and CC?=VALUE, and CMake a type after a colon. */
		AUTO_FREE char *name = text_copy_bytes(*assignments, strcspn(*assignments, ":?="));

		if (value && text_matches_any(name, c_variables))
			add_from_value(names, value + 1);
	}
}
