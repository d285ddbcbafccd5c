#include "build/compiler_variable.h"

#include <string.h>

#include "argv/response_file.h"
#include "base/path.h"
#include "base/text.h"
#include "build/mirror.h"
#include "process/search_path.h"
#include "process/shim_directory.h"

/* Those of make, autoconf, Meson, Kbuild, conda and the cc crate. */
static const char *const *const c_variables =
	TEXTS("CC", "CXX", "CC_FOR_BUILD", "CXX_FOR_BUILD", "HOSTCC", "HOSTCXX", "HOST_CC",
	      "HOST_CXX", "TARGET_CC", "TARGET_CXX", "CC_*linux*", "CXX_*linux*");

/* Of the Fortran compilers, only those that we know take gcc's options. */
static const char *const *const fortran_variables = TEXTS("FC", "F77", "F90", "FC_FOR_BUILD");

/* In `nice -n5 gcc`, the compiler is a later word. */
static const char *compiler_among(const struct strlist *words)
{
	for (size_t i = 0; i < words->count; i++) {
		if (words->items[i][0] != '-' && tool_role_of(words->items[i]) != ROLE_UNKNOWN)
			return words->items[i];
	}
	return words->items[0];
}

static bool is_wrapped(const char *program, const struct shims *shims)
{
	AUTO_FREE char *original = shim_directory_original(program);
	AUTO_FREE char *directory = path_directory(program);

	return original || shims_tool(shims, program) ||
	       shim_directory_is(directory, SHIMS_PREFIX) ||
	       tool_name_parse(program).family == FAMILY_FPCC;
}

/* Whether a shell, make and a program that splits at blanks all read it the same. */
static bool is_plain_word(const char *text)
{
	return !strpbrk(text, " \t\n\"#$&'()*;<>?[\\`{|");
}

/* Where `word` stands in `text` with no quotes, or NULL. */
static const char *place_of(const char *text, const char *word)
{
	for (const char *at = text; (at = strstr(at, word)); at++) {
		if ((at == text || at[-1] == ' ') && strchr(" ", at[strlen(word)]))
			return at;
	}
	return NULL;
}

bool compiler_variable_wrap(const char *assignment, const struct shims *shims, char **value,
			    struct error *error)
{
	const size_t length = strcspn(assignment, "=");
	/* make also takes CC:=VALUE and CC?=VALUE. */
	AUTO_FREE char *name = text_copy_bytes(assignment, strcspn(assignment, ":?="));
	AUTO(strlist_clear) struct strlist words = { 0 };
	const bool is_fortran = text_is_any(name, fortran_variables);

	*value = NULL;
	if (!assignment[length] || !(is_fortran || text_matches_any(name, c_variables)))
		return true;

	const char *text = assignment + length + 1;
	response_split(text, RESPONSE_GNU, &words);

	const char *compiler = words.count ? compiler_among(&words) : "";
	if (!compiler[0] || is_wrapped(compiler, shims) ||
	    (is_fortran && tool_role_of(compiler) == ROLE_UNKNOWN))
		return true;

	const char *place = place_of(text, compiler);
	AUTO_FREE char *file = place ? search_path_find(compiler) : NULL;
	AUTO_FREE char *shim = NULL;
	if (file && file[0] == '/' && !(shim = mirror_shim(file, shims->wrapper, error)))
		return false;
	/* A relative path means what it does where the build runs, and the build may yet make it.
	 */
	if (shim && is_plain_word(shim))
		*value = text_format("%.*s%s%s", (int)(place - text), text, shim,
				     place + strlen(compiler));
	else if (compiler == words.items[0])
		*value = text_format(TOOL_NAME_LAUNCH " %s", text);
	return true;
}
