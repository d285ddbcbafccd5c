/* The layered configuration. An empty `struct config` holds the defaults. */
#pragma once

#include <stdbool.h>

#include "base/error.h"
#include "config/exemption.h"
#include "config/settings.h"

#define PROJECT_CONFIG_NAME ".fpcc.ini"

/* Set by fpenv when FPCC_CONFIG is taken: the project's file, for where none is found above. */
#define PROJECT_CONFIG_VARIABLE "FPCC_PROJECT_CONFIG"

/* Whose word a value is. */
enum layer {
	LAYER_SYSTEM,
	LAYER_USER, /* also $FPCC_CONFIG and the environment */
	LAYER_PROJECT,
	LAYER_PACKAGE, /* may hold exemptions alone */
};

struct config_value {
	char *text;   /* NULL while it has the default */
	char *source; /* "FILE:LINE", or the name of a variable */
};

struct config {
	struct config_value values[SETTING_COUNT];
	struct exemptions exemptions;
	char *directory;      /* the working directory */
	char *project_file;   /* the .fpcc.ini in force, or NULL */
	char *package_file;   /* where the package being built may exempt code, or NULL */
	char *untrusted_file; /* one that was passed over because of its owner, or NULL */
};

/* Reads every layer. The error names the file and line, or the variable. */
bool config_load(struct config *config, struct error *error);

/* Adds the exemptions of the .fpcc.ini nearest to `source`, an absolute path. */
bool config_load_near_source(struct config *config, const char *source, struct error *error);

/* Checks and stores one value, unless the system has locked it. */
bool config_set(struct config *config, enum setting setting, const char *value, enum layer layer,
		const char *source, struct error *error);

/* The value in force. A choice is in its canonical spelling. */
NEVER_NULL const char *config_text(const struct config *config, enum setting setting);
bool config_flag(const struct config *config, enum setting setting);
enum mode config_mode(const struct config *config);
enum severity config_severity(const struct config *config, enum origin_class class);
enum severity config_unseen_severity(const struct config *config);

/* `auto` counts as `ignore`, but for one line of warning where a whole program's stacks suffer. */
bool config_severity_is_auto(const struct config *config, enum origin_class class);

void config_clear(struct config *config);
