/* Follows every path from a starting point, each instruction once for each state. */
#pragma once

#include "verify/walk.h"

void flow_start(struct walk *walk, struct path path);

/* Follows the queued paths to their ends, or to a violation. */
void flow_follow(struct walk *walk);

/* Reports what had to wait until all paths were known. */
void flow_settle_deferred_calls(struct walk *walk);

/* Records a fault on a path in `state`: as a violation only if the path proves it. */
void flow_report(struct walk *walk, const struct state *state, struct fault fault,
		 uint32_t trace_step);
