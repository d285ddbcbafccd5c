/* The files that a link could read, and which directories are the toolchain's or the system's. */
#pragma once

#include "policy/link.h"

struct link_inputs {
	struct strlist files; /* objects and archives, also those that linker scripts name */
	struct strlist toolchain_directories;
	bool asked_driver;
};

/* Asks a driver for its linker's line with -###. */
bool link_inputs_find(struct link_inputs *inputs, const struct link *link, struct error *error);
void link_inputs_clear(struct link_inputs *inputs);

/* Whether the file is on the fixed list of runtime files, and lies where the compiler's do. */
bool link_inputs_is_toolchain(const struct link_inputs *inputs, const char *path);
bool link_inputs_is_system(const struct link_inputs *inputs, const char *path);
