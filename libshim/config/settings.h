/* The table of settings: their names, variables, defaults and allowed values. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"

enum mode {
	MODE_ENFORCE,
	MODE_WARN,
	MODE_INJECT,
	MODE_OFF,
};

enum severity {
	SEVERITY_IGNORE,
	SEVERITY_WARNING,
	SEVERITY_ERROR,
};

/* What kind of input a finding came from, or why there is no verdict. */
enum origin_class {
	CLASS_TOOLCHAIN,
	CLASS_COMPILED,
	CLASS_PREBUILT,
	CLASS_ASSEMBLY,
	CLASS_UNKNOWN,
	CLASS_UNVERIFIED,
	CLASS_COUNT,
};

enum setting {
	SETTING_MODE,
	SETTING_KEEP_SYMBOLS,
	SETTING_SFRAME,
	SETTING_LOG,
	SETTING_LOCKED,
	SETTING_PACKAGE_LOG,
	SETTING_PACKAGE_EXEMPTIONS,
	SETTING_LOOK_LIMIT,
	SETTING_CC,
	SETTING_CXX,
	SETTING_LD,
	SETTING_RUSTC,
	SETTING_LAUNCHER,
	SETTING_SEVERITY, /* plus a class */
	/* The severity of a whole file that no link accepted, which only fpenv's last look finds.
	 */
	SETTING_UNSEEN = SETTING_SEVERITY + (int)CLASS_COUNT,
	SETTING_COUNT,
};

#define SETTING_OF_CLASS(class) ((enum setting)(SETTING_SEVERITY + (int)(class)))

enum setting_rule {
	RULE_LOCKABLE = 1,       /* `locked` keeps the system's value */
	RULE_NOT_IN_PROJECT = 2, /* a source tree must not choose what runs or is written */
	RULE_SYSTEM_ONLY = 4,
	RULE_NUMBER = 8,
};

struct setting_spec {
	const char *section;
	const char *key;
	const char *variable; /* or NULL */
	const char *fallback;
	const char *const *choices; /* in the order of the value's enum; NULL for free text */
	unsigned rules;
};

extern const struct setting_spec setting_specs[SETTING_COUNT];

/* The index of `value` among the setting's choices, in any letter case. */
bool setting_parse_choice(enum setting setting, const char *value, unsigned *choice,
			  struct error *error);

const char *class_name(enum origin_class class);
