#include "config/settings.h"

#include <strings.h>

#include "base/strlist.h"

static const char *const modes[] = { "enforce", "warn", "inject", "off", NULL };
static const char *const severities[] = { "ignore", "warning", "error", NULL };
static const char *const or_auto[] = { "ignore", "warning", "error", "auto", NULL };
static const char *const no_or_yes[] = { "no", "yes", NULL };

#define SEVERITY(class, key, fallback, choices)                                                    \
	[SETTING_OF_CLASS(class)] = { "severity", key, NULL, fallback, choices, RULE_LOCKABLE }

const struct setting_spec setting_specs[SETTING_COUNT] = {
	[SETTING_MODE] = { "fpcc", "mode", "FPCC_MODE", "enforce", modes, RULE_LOCKABLE },
	[SETTING_KEEP_SYMBOLS] = { "fpcc", "keep-symbols", "FPCC_KEEP_SYMBOLS", "no", no_or_yes,
				   0 },
	[SETTING_SFRAME] = { "fpcc", "sframe", "FPCC_SFRAME", "no", no_or_yes, 0 },
	[SETTING_LOG] = { "fpcc", "log", "FPCC_LOG", "", NULL, RULE_NOT_IN_PROJECT },
	[SETTING_LOCKED] = { "fpcc", "locked", NULL, "no", no_or_yes, RULE_SYSTEM_ONLY },
	[SETTING_PACKAGE_LOG] = { "fpcc", "package-log", NULL, "no", no_or_yes, RULE_SYSTEM_ONLY },
	[SETTING_PACKAGE_EXEMPTIONS] = { "fpcc", "package-exemptions", NULL, "no", no_or_yes,
					 RULE_SYSTEM_ONLY },
	[SETTING_LOOK_LIMIT] = { "fpcc", "look-limit", "FPCC_LOOK_LIMIT", "500000", NULL,
				 RULE_LOCKABLE | RULE_NUMBER },
	[SETTING_CC] = { "tools", "cc", "FPCC_CC", "cc", NULL, RULE_NOT_IN_PROJECT },
	[SETTING_CXX] = { "tools", "cxx", "FPCC_CXX", "c++", NULL, RULE_NOT_IN_PROJECT },
	[SETTING_LD] = { "tools", "ld", "FPCC_LD", "ld", NULL, RULE_NOT_IN_PROJECT },
	[SETTING_RUSTC] = { "tools", "rustc", "FPCC_RUSTC", "rustc", NULL, RULE_NOT_IN_PROJECT },
	[SETTING_LAUNCHER] = { "tools", "launcher", "FPCC_LAUNCHER", "", NULL,
			       RULE_NOT_IN_PROJECT },
	SEVERITY(CLASS_TOOLCHAIN, "toolchain", "auto", or_auto),
	SEVERITY(CLASS_COMPILED, "compiled", "error", severities),
	SEVERITY(CLASS_PREBUILT, "prebuilt", "error", severities),
	SEVERITY(CLASS_ASSEMBLY, "assembly", "warning", severities),
	SEVERITY(CLASS_UNKNOWN, "unknown", "ignore", severities),
	SEVERITY(CLASS_UNVERIFIED, "unverified", "auto", or_auto),
	[SETTING_UNSEEN] = { "severity", "unseen", NULL, "warning", severities, RULE_LOCKABLE },
};

static const struct synonym {
	const char *word;
	const char *choice;
} synonyms[] = {
	{ "true", "yes" }, { "on", "yes" }, { "1", "yes" },        { "false", "no" },
	{ "off", "no" },   { "0", "no" },   { "warn", "warning" }, { "warning", "warn" },
};

static bool means(const char *value, const char *choice)
{
	if (strcasecmp(value, choice) == 0)
		return true;
	for (size_t i = 0; i < ARRAY_SIZE(synonyms); i++) {
		if (strcasecmp(value, synonyms[i].word) == 0 &&
		    strcasecmp(choice, synonyms[i].choice) == 0)
			return true;
	}
	return false;
}

bool setting_parse_choice(enum setting setting, const char *value, unsigned *choice,
			  struct error *error)
{
	const struct setting_spec *spec = &setting_specs[setting];
	AUTO(strlist_clear) struct strlist allowed = { 0 };

	for (*choice = 0; spec->choices[*choice]; ++*choice) {
		if (means(value, spec->choices[*choice]))
			return true;
	}
	for (size_t i = 0; spec->choices[i]; i++)
		strlist_add(&allowed, spec->choices[i]);

	AUTO_FREE char *list = strlist_join(&allowed, ", ");
	return FAIL(error, "'%s' is not a value of '%s'; use one of: %s", value, spec->key, list);
}

const char *class_name(enum origin_class class)
{
	return setting_specs[SETTING_OF_CLASS(class)].key;
}
