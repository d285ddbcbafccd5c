/* Follows paths from instruction to instruction. */
#pragma once

#include "unwind/proof/exploration.h"

/* Follows `path` from `offset`, and then all that it leads to. */
void paths_explore(struct prover *prover, struct path *path, uint32_t offset);
