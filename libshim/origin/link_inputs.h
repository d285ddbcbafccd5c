/* The files that a link could read, and which directories are the toolchain's. */
#pragma once

#include "origin/catalogue.h"
#include "origin/link.h"
#include "origin/place.h"

struct link_inputs {
	struct strlist files; /* objects and archives, also those that linker scripts name */
	struct catalogue *catalogues; /* one for each file, or NULL */
	struct places places;
	bool are_found;
	bool has_sources; /* the command made objects of its own, which are gone */
};

/* Asks a driver for its linker's line with -###. `inputs` starts zeroed, and is found only once. */
bool link_inputs_find(struct link_inputs *inputs, const struct link *link, struct error *error);

/* Opens a catalogue for each file. */
void link_inputs_catalogue(struct link_inputs *inputs);
void link_inputs_clear(struct link_inputs *inputs);
