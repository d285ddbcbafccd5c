/*
 * Follows every path through one entry's code, and compares each instruction's row with what the
 * path knows. Paths from the function's entry come first, and no row has a say in what they hold.
 * What they leave unvisited starts from its own row, and so is checked for agreeing with itself.
 */
#pragma once

#include "unwind/proof/conclusion.h"
#include "unwind/proof/table.h"

/* One thread's working memory. */
struct prover;

NEVER_NULL struct prover *prover_new(const struct table *table);
void prover_free(struct prover **prover);

/*
 * False if the entry's rows are damaged. If `elsewhere` is not NULL, it gets the entries whose rows
 * are wrong where this one jumps to them, such as cold parts. `steps` may be NULL too: else it gets
 * each comparison, in no order, and an instruction may come more than once.
 */
bool prover_prove(struct prover *prover, size_t index, struct conclusion *conclusion,
		  struct conclusions *elsewhere, struct proof_steps *steps);

/* Follows code without any rows. It is missing if it moves the stack or calls. */
struct conclusion prover_examine(struct prover *prover, uint64_t address, uint32_t size,
				 struct proof_steps *steps);
