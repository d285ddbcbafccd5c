/* A directory of links to fpcc, one for each tool on PATH, for where the hook cannot reach. */
#pragma once

#include "base/strlist.h"
#include "tool_name.h"

struct shims {
	char *directory;
	char *compilers; /* a text that changes when a C compiler on PATH does */
};

/* Whether a file of that name is a tool to wrap. */
bool shims_is_wanted(const char *file);

/* The path of fpcc, which the caller frees; or NULL. */
char *shims_find_wrapper(struct error *error);

/* Adds the paths of the tools, in the order of their names. It writes nothing. */
void shims_find_tools(struct strlist *tools);

/* Brings the directory up to date. Its path depends only on where fpcc is, and on PATH's text. */
bool shims_create(struct shims *shims, const char *wrapper, struct error *error);

void shims_clear(struct shims *shims);
