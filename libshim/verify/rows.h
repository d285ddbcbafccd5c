/* What a function's unwind rows say of its state. That is a hint, and never the evidence. */
#pragma once

#include "elf/unwind_rows.h"
#include "verify/subject.h"

/* The row for `offset` in the function, or NULL. `rows` is a cache. */
const struct unwind_row *rows_find(const struct subject *subject, struct unwind_rows *rows,
				   uint32_t offset);

/* Returns false if there is no row. */
bool rows_state(const struct subject *subject, struct unwind_rows *rows, uint32_t offset,
		struct state *state);

/* Whether the function starts as calls leave it. Otherwise it is a part of another. */
bool rows_start_at_entry(const struct subject *subject, struct unwind_rows *rows);

/* Inside the frame of an unknown function. */
struct state state_in_any_frame(const struct subject *subject);
