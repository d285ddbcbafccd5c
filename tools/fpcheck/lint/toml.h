/* The values of a TOML file, each with its whole key. */
#pragma once

#include "lint/tokens.h"

struct toml_entry {
	const char *key;   /* as in profile.release.strip, however tables and dots spell it */
	struct span lines; /* of the key's last part */
	const struct token *tokens; /* of the value; several for an array */
	size_t count;
};

void toml_read(struct build_file *file, void (*take)(void *context, const struct toml_entry *entry),
	       void *context);
