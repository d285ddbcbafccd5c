/* Pairs a baseline's directories with those of a run whose names differ only in a version. */
#pragma once

#include <jansson.h>

#include "base/memory.h"

enum version_side {
	SIDE_STORED,
	SIDE_PRESENT,
};

/* Starts zeroed. */
struct versions {
	json_t *directories[2]; /* by side: name without versions -> name, or null for several */
};

/* `name` is that of a file. */
void versions_note(struct versions *versions, enum version_side side, const char *name);

/* What a present file was called in the stored version. Only one may be on each side. */
NEVER_NULL char *versions_stored_name(const struct versions *versions, const char *name);

void versions_clear(struct versions *versions);
