/* A private temporary directory. While it exists, signals wait, so it is never left behind. */
#pragma once

#include "base/error.h"

/* Zeroed, it has no directory yet. */
struct scratch {
	char *directory;
	unsigned files;
};

/* A fresh path that ends in `name`, with no other such file beside it. Caller frees; NULL on
 * failure. */
char *scratch_path(struct scratch *scratch, const char *name, struct error *error);

/* Removes everything. */
void scratch_clear(struct scratch *scratch);
