/*
 * The state of code that no path reaches: switch cases, landing pads and cold parts. Indirect
 * jumps and the unwind tables suggest states, and the code itself chooses among them.
 */
#pragma once

#include "verify/walk.h"

struct state hints_choose_state(struct walk *walk, uint32_t offset);

/* Whether the unwind rows go from no frame at `from` to one at `to`, and that frame's state. */
bool hints_frame_appears(struct walk *walk, uint32_t from, uint32_t to, struct state *framed);

/* The unwind row for `offset` in the function, or NULL. */
const struct unwind_row *hints_unwind_row(struct walk *walk, uint32_t offset);
