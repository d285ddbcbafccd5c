/* The files that a link could read, and which directories are the toolchain's. */
#pragma once

#include "origin/link.h"
#include "origin/place.h"

struct link_inputs {
	struct strlist files; /* objects and archives, also those that linker scripts name */
	struct places places;
	bool are_found;
};

/* Asks a driver for its linker's line with -###. `inputs` starts zeroed, and is found only once. */
bool link_inputs_find(struct link_inputs *inputs, const struct link *link, struct error *error);

/* The same from a linker's line, which is the driver's if the link has one. */
void link_inputs_read(struct link_inputs *inputs, const struct link *link,
		      const struct strlist *line);

/* What the user's own words tell the linker. */
void link_inputs_list_user_words(const struct link *link, struct strlist *words);

/* Whether an input that the command names is for LTO. Of an archive it tries the first member. */
bool link_inputs_hold_lto(const struct link *link);

void link_inputs_clear(struct link_inputs *inputs);
