/* Follows every path from a starting point, each instruction once for each kind of state. */
#pragma once

#include "verify/walk.h"

/* Queues a path. `trace_step` is the step that leads there, or TRACE_NO_STEP. */
void flow_start(struct walk *walk, uint32_t offset, const struct state *state, uint32_t trace_step);

/* Follows the queued paths to their ends, or until the walk is over. */
void flow_follow(struct walk *walk);

/* Records a fault on a path in `state`: as a violation only if the path proves it. */
void flow_report(struct walk *walk, const struct state *state, struct fault fault,
		 uint32_t trace_step);

void flow_cover(struct walk *walk, uint64_t start, uint64_t end);
