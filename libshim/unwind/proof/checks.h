/* Checks a path against the rows that it meets, and draws the entry's conclusion. */
#pragma once

#include "unwind/proof/exploration.h"

/* Makes the entry undecided, unless something has been found already. */
void check_doubt(struct prover *prover, enum doubt cause, uint32_t offset);

/* Makes the row at `offset` the current one. */
void check_find_row(struct prover *prover, uint32_t offset);

/* Gives the path the contents that the row at `offset` describes. */
void check_assume(struct prover *prover, struct path *path, uint32_t offset);

/* For a row that does not hold. Returns whether the path can go on. */
bool check_object(struct prover *prover, struct path *path, uint32_t offset);

/* Adds a step for the path's latest comparison. */
void check_trace(struct prover *prover, const struct path *path, uint32_t offset);

/* For a return, or a jump that may leave the function. */
void check_exit(struct prover *prover, const struct path *path, enum flow flow, uint32_t offset);

/* The row at the target of a jump into another entry must fit the path too. */
void check_elsewhere(struct prover *prover, const struct path *path, const struct function *to,
		     uint64_t target);

static inline void check_follow_rows(struct prover *prover, uint32_t offset)
{
	if (offset - prover->walked.row_start >= prover->walked.row_size)
		check_find_row(prover, offset);
}

/* Brings the path's comparison up to date, and returns whether the row holds. */
static inline bool check_holds(struct prover *prover, struct path *path, uint32_t offset)
{
	struct walked *walked = &prover->walked;

	check_follow_rows(prover, offset);
	if (walked->row && path->compared != walked->row->version) {
		path->comparison =
			compare_row(prover->abi, &prover->rows, walked->row, &path->contents);
		path->compared = walked->row->version;
	}
	return !path->comparison.is_wrong && !path->comparison.doubt;
}

/* Before the instruction at `offset`. Returns whether the path can go on. */
static inline bool check_row(struct prover *prover, struct path *path, uint32_t offset)
{
	const bool goes_on =
		check_holds(prover, path, offset) || check_object(prover, path, offset);

	if (prover->steps && (goes_on || !path->follows_call))
		check_trace(prover, path, offset);
	return goes_on;
}
