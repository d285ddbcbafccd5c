/* The variables that put a build under the wrappers. */
#pragma once

#include "build/shims.h"
#include "config/config.h"
#include "environment.h"

struct build {
	bool wants_hook;
	char *const *words; /* its command, or NULL */

	/* Filled by build_prepare(). */
	struct config config;
	char *wrapper;      /* the path of fpcc */
	char *launcher;     /* of fpcc-launch */
	char *hook;         /* of the library, or NULL if there is none to be had */
	struct shims shims; /* zeroed if there is no cache */
};

/* Makes the shims, and adds the variables. It warns of a hook or a cache that it cannot use. */
bool build_prepare(struct build *build, struct environment *environment, struct error *error);

void build_clear(struct build *build);
