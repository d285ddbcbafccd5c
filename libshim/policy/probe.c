#include "policy/probe.h"

#include <string.h>

#include "base/path.h"
#include "base/text.h"

/* autoconf and libtool; cgo; the cc crate. */
static const char *const *const probe_names =
	TEXTS("conftest", "conftest.*", "conftest[0-9_]*", "libconftest.*", "_cgo_.o", "flag_check",
	      "flag_check.c", "flag_check.cpp");

/* rustdoc compiles these past every wrapper, runs them and throws them away. */
static const char *const *const doctests =
	TEXTS("*/rustdoctest*/rust_out", "*/rustdoctest*/doctest_*");

/* Below CMakeFiles/, only a target's objects and a relink for installing are real. */
static bool is_cmake_probe(const char *output)
{
	static const char marker[] = "/CMakeFiles/";

	for (const char *at = output; (at = strstr(at, marker)); at++) {
		const char *below = at + strlen(marker);
		AUTO_FREE char *name = text_copy_bytes(below, strcspn(below, "/"));

		if (!text_ends_with(name, ".dir"))
			return true;
	}
	return false;
}

bool probe_recognise(const char *output, const char *input)
{
	if (input)
		return text_matches_any(path_base(input), probe_names) ||
		       (text_equal(path_base(input), "trivial.c") &&
			(strstr(output, "/go-link-") || strstr(input, "/go-link-")));
	return text_matches_any(path_base(output), probe_names) ||
	       text_matches_any(output, doctests) || strstr(output, "/meson-private/") ||
	       is_cmake_probe(output);
}
