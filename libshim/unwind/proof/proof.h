/* Proves a whole table against the code. It knows bytes and addresses, and nothing of policy. */
#pragma once

#include "unwind/proof/prover.h"

/*
 * Fills `conclusions`, by address, with one for each entry. For .eh_frame there is also one for
 * each function that has no entry, but for Go's, which have a table of their own, and for the
 * toolchain's startup code and helpers. `threads` is as for workers_choose(). Fails only if the
 * table is damaged.
 */
bool prove_table(const struct table *table, unsigned threads, struct conclusions *conclusions,
		 struct error *error);

void conclusions_clear(struct conclusions *conclusions);

/* One step for each instruction that is reached in the entry at `address`, sorted; or none. */
void proof_trace(const struct table *table, uint64_t address, struct proof_steps *steps);
