/* The places where paths meet, and the order in which they are followed on. */
#pragma once

#include "unwind/proof/exploration.h"

void junction_enqueue(struct prover *prover, struct junction *junction, uint32_t offset);

/* The offset of the next one to follow. The queue must not be empty. */
uint32_t junction_dequeue(struct prover *prover);

/* It starts with a copy of `path`, and is queued. */
void junction_add(struct prover *prover, const struct path *path, uint32_t offset);

static inline struct junction *junction_at(const struct prover *prover, uint32_t offset)
{
	return prover->marks.items[offset] & MARK_JUNCTION
		       ? &prover->junctions.items[prover->junction_at.items[offset]]
		       : NULL;
}
