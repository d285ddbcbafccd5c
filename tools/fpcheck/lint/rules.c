#include "lint/rules.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"

const struct rule_text rule_texts[RULE_COUNT] = {
	[RULE_OMIT_FLAG] = { "omit-flag", "A flag omits frame pointers.", "omits frame pointers" },
	[RULE_FRAMELESS_STAGE] = { "frameless-stage",
				   "A stage compiles with neither fpcc nor the flags in effect.",
				   "with neither fpcc nor frame-pointer flags in effect" },
	[RULE_RUSTFLAGS_DROPPED] = { "rustflags-dropped",
				     "One branch or stage drops force-frame-pointers from "
				     "rustflags.",
				     "lacks force-frame-pointers here, and replaces the flags that "
				     "have it" },
	[RULE_CARGO_PROFILE] = { "cargo-profile",
				 "Cargo ignores force-frame-pointers in a profile.",
				 "is no key of a profile, and Cargo ignores it" },
	[RULE_FULL_STRIP] = { "full-strip", "Stripping removes the names of functions.",
			      "removes the function names that profilers need" },
	[RULE_JVM_FLAG] = { "jvm-flag", "A JVM starts without -XX:+PreserveFramePointer.",
			    "starts without -XX:+PreserveFramePointer" },
};

static unsigned rule_named(const char *name, size_t length)
{
	for (enum rule rule = 0; rule < RULE_COUNT; rule++) {
		if (strlen(rule_texts[rule].id) == length &&
		    !strncmp(rule_texts[rule].id, name, length))
			return 1U << rule;
	}
	return 0;
}

/* A misspelt rule silences nothing, so its finding stays in sight. */
static unsigned rules_listed(const char *list)
{
	unsigned rules = 0;

	for (const char *at = list + strspn(list, " \t=");; at += strspn(at, " \t,")) {
		const size_t length = strspn(at, "abcdefghijklmnopqrstuvwxyz-");
		const unsigned rule = rule_named(at, length);

		if (!rule)
			return rules || isalpha((unsigned char)*at) ? rules : ~0U;
		rules |= rule;
		at += length;
	}
}

unsigned rules_silenced_by(const char *line)
{
	const char *mark = strstr(line, "fpcheck:");

	if (!mark || strcspn(line, "#/") > (size_t)(mark - line))
		return 0;
	mark += strlen("fpcheck:");

	const char *list = text_after(mark + strspn(mark, " \t"), "ignore");
	return list && strchr(" \t=", *list) ? rules_listed(list) : 0;
}
