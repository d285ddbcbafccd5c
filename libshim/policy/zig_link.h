/* zig links by itself, and has neither -### nor a map. It can be made to show its linker's line. */
#pragma once

#include "policy/link_inputs.h"

/* Links again without stripping. Returns that file's path, which the caller frees, or NULL. */
char *zig_link_again(const struct link *link, struct link_inputs *inputs, struct error *error);
