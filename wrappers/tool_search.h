/* Finds the real tool on PATH, past our own shims and without looping through other wrappers. */
#pragma once

#include <stdbool.h>

#include "base/error.h"
#include "process/real_tool.h"

/*
 * `name` may be a path. A shim passes `as_shim`, and gets the next tool after its own directory.
 * Tools that wrappers above this process already went through are passed over.
 */
bool tool_search(const char *name, bool as_shim, struct real_tool *tool, struct error *error);

/* Takes the file at `path` for the tool, with no search. */
void tool_describe(const char *path, struct real_tool *tool);

/* Records in the environment that `tool` is about to run, for any wrapper below it. */
void tool_join_chain(const struct real_tool *tool);

/* Whether the wrapper right above this process chose `file`, which has no link in its path. */
bool tool_is_last_in_chain(const char *file);
