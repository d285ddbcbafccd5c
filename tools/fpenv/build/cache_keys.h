/*
 * A cache sees neither our flags nor our settings if it runs a shim, or a program such as mpicc
 * that goes on to run a compiler. So a file that stands for both joins its keys.
 */
#pragma once

#include "build/shims.h"
#include "config/config.h"
#include "environment.h"

bool cache_keys_add(struct environment *environment, const struct config *config,
		    const struct shims *shims, struct error *error);
