/* The functions at which plain walks break or skip a caller, in groups with the worst first. */
#pragma once

#include "stacks/profile.h"

struct blamed_site {
	const struct site *site;
	size_t samples;
};

struct blame_group {
	const struct module *module; /* of breaks */
	enum skip_cause cause;       /* of skips */
	size_t samples;
	ARRAY_OF(struct blamed_site) sites;
};

struct blame {
	ARRAY_OF(struct blame_group) groups;
};

struct blame blame_breaks_by_module(const struct profile *profile);
struct blame blame_skips_by_cause(const struct profile *profile);
void blame_clear(struct blame *blame);
