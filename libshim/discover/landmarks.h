/* What the symbols and Go's table say about places in the code, before it is merged. */
#pragma once

#include "discover/program.h"

/*
 * Fills the list's `labels` with every such place, sorted; `size` is 0 where none is stated, and
 * one address may come many times. Fills its `data` too.
 */
bool landmarks_read(struct program *program, struct error *error);
