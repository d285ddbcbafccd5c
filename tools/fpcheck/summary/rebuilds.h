/* What to rebuild first: packages, and files that are in none, by the stacks that they break. */
#pragma once

#include "stacks/profile.h"

struct rank {
	char *package; /* or NULL, and then there is one module */
	const struct root *root;
	ARRAY_OF(const struct module *) modules;
	size_t place;
	size_t breaks; /* samples; one that passes through several ranks counts for each */
	size_t brings; /* those that would be whole once it and all ranks before it have frames */
};

struct rebuilds {
	ARRAY_OF(struct rank *) ranks;
};

/* It reads the package databases, which may cost more than all the sampling. */
struct rebuilds rebuilds_rank(const struct profile *profile);
void rebuilds_clear(struct rebuilds *rebuilds);
