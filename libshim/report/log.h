/* The lines of the log. docs/configuration.md describes them, and they are contract. */
#pragma once

#include <stdio.h>

#include "argv/rewrite.h"
#include "policy/link_check.h"

/* What every line says of its command. */
struct log_context {
	const struct config *config;
	const char *tool;
	const char *output; /* absolute, or NULL if the command does not name one */
	bool is_probe;
};

/* `exemption` is the name of the one that a source is compiled under, or NULL. */
void log_write_rewrite(FILE *out, const struct log_context *context, const struct strlist *sources,
		       const struct rewrite *rewrite, const char *exemption);

/* `failure` says why the check itself failed, or is NULL. */
void log_write_link(FILE *out, const struct log_context *context, const struct link_result *result,
		    const char *failure);

/* Appends whole lines, so that those of parallel jobs never mix. */
bool log_append(const char *path, const char *lines, struct error *error);
