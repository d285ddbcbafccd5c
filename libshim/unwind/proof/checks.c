#include "unwind/proof/checks.h"

#include "base/sorted.h"
#include "base/text.h"

void check_doubt(struct prover *prover, enum doubt cause, uint32_t offset)
{
	struct conclusion *conclusion = &prover->walked.conclusion;

	if (conclusion->standing != STANDING_PROVED)
		return;
	conclusion->standing = STANDING_UNDECIDED;
	conclusion->doubt = (uint8_t)cause;
	conclusion->at = prover->address + offset;
}

static struct conclusion accusation(const struct prover *prover, const struct entry_rows *rows,
				    const struct unwind_row *row, const struct path *path,
				    uint64_t at)
{
	return (struct conclusion){
		.address = rows->entry.address,
		.size = rows->entry.size,
		.at = at,
		.previous = path->previous == NO_OFFSET ? at : prover->address + path->previous,
		.difference = compare_column(prover->abi, rows, row, &path->contents,
					     path->comparison.column),
		.standing = STANDING_WRONG,
		.footing = path->footing,
	};
}

/* The first wrong row on a path from the entry is the one to mend first. */
static void blame(struct prover *prover, struct path *path, uint32_t offset)
{
	struct walked *walked = &prover->walked;
	struct conclusion *conclusion = &walked->conclusion;
	const uint64_t at = prover->address + offset;
	const struct term stack = path->contents.terms[prover->abi->decoder->stack_register];

	if (path->blamed == NO_OFFSET)
		path->blamed = offset;
	/* An outlined epilogue pops a frame that it did not make. */
	if (path->footing == FOOTING_STRAY ||
	    (path->footing == FOOTING_ENTRY && stack.base == TERM_CFA && stack.offset > 0)) {
		check_doubt(prover, DOUBT_UNPROVEN_PATH, offset);
		return;
	}
	if (conclusion->standing == STANDING_WRONG &&
	    (path->footing == FOOTING_ROW || at >= conclusion->at || path->blamed != offset))
		return;
	*conclusion = accusation(prover, &prover->rows, walked->row, path, at);
	/* Whether or not the call before the path's start returns, a row is wrong. */
	for (size_t i = 0; path->footing == FOOTING_ROW && i < prover->suspicions.count; i++) {
		const struct conclusion *suspicion = &prover->suspicions.items[i];

		if (suspicion->at == prover->address + walked->start &&
		    suspicion->difference.column == path->comparison.column)
			*conclusion = *suspicion;
	}
}

static const struct unwind_row *row_at(const struct entry_rows *rows, uint64_t address)
{
	const size_t count = COUNT_BELOW(&rows->list.rows, address + 1);

	return &rows->list.rows.items[count ? count - 1 : 0];
}

void check_find_row(struct prover *prover, uint32_t offset)
{
	struct walked *walked = &prover->walked;
	const struct unwind_rows *list = &prover->rows.list;

	walked->row = row_at(&prover->rows, prover->address + offset);
	walked->row_start = (uint32_t)(walked->row->address - prover->address);
	walked->row_size = walked->row + 1 < list->rows.items + list->rows.count
				   ? (uint32_t)(walked->row[1].address - walked->row->address)
				   : UINT32_MAX - walked->row_start;
}

void check_assume(struct prover *prover, struct path *path, uint32_t offset)
{
	check_find_row(prover, offset);
	assume_row(prover->abi, &prover->rows, prover->walked.row, &path->contents);
	path->compared = NO_VERSION;
}

/*
 * Nothing says which calls return. If the code after one has a row that does not fit, that code is
 * left for later. So a row can shorten a path from the entry, and can never lengthen it.
 */
static void suspect(struct prover *prover, const struct path *path, uint32_t offset)
{
	if (!path->comparison.is_wrong || (prover->marks.items[offset] & MARK_SUSPECTED))
		return;
	prover->marks.items[offset] |= MARK_SUSPECTED;
	ARRAY_PUSH(&prover->suspicions, accusation(prover, &prover->rows, prover->walked.row, path,
						   prover->address + offset));
}

static bool is_on_other_stack(const struct prover *prover, const struct path *path)
{
	return path->footing < FOOTING_ROW &&
	       term_is_fresh(path->contents.terms[prover->abi->decoder->stack_register],
			     FRESH_FOREIGN);
}

bool check_object(struct prover *prover, struct path *path, uint32_t offset)
{
	if (path->follows_call) {
		suspect(prover, path, offset);
		return false;
	}
	/* The row that the path started from said less than this one does. */
	if (path->comparison.doubt == DOUBT_UNFOLLOWED && path->footing >= FOOTING_ROW) {
		check_assume(prover, path, offset);
		if (check_holds(prover, path, offset))
			return true;
	}
	prover->walked.switches_stacks |= path->comparison.doubt == DOUBT_OTHER_STACK ||
					  (path->comparison.doubt && path->blamed != NO_OFFSET &&
					   is_on_other_stack(prover, path));
	if (path->comparison.is_wrong)
		blame(prover, path, offset);
	else
		check_doubt(prover, path->comparison.doubt, offset);
	return path->comparison.is_wrong;
}

void check_trace(struct prover *prover, const struct path *path, uint32_t offset)
{
	const unsigned columns[SHOWN_COLUMNS] = { COLUMN_CFA, COLUMN_RETURN,
						  prover->abi->decoder->frame_register };
	const struct unwind_row *row = prover->walked.row;
	struct proof_step step = {
		.address = prover->address + offset,
		.standing = path->comparison.is_wrong ? STANDING_WRONG
			    : path->comparison.doubt  ? STANDING_UNDECIDED
						      : STANDING_PROVED,
		.footing = path->footing,
	};

	for (size_t i = 0; i < SHOWN_COLUMNS; i++)
		step.columns[i] = row ? compare_column(prover->abi, &prover->rows, row,
						       &path->contents, columns[i])
				      : locate_column(prover->abi, &path->contents, columns[i]);
	if (path->comparison.is_wrong)
		step.difference = compare_column(prover->abi, &prover->rows, row, &path->contents,
						 path->comparison.column);
	ARRAY_PUSH(prover->steps, step);
}

/* A return says where the CFA is, whatever came before. */
static void check_return_alone(struct prover *prover, const struct path *path, uint32_t offset)
{
	struct path returning;

	copy_path(&returning, path);
	contents_enter(&returning.contents, prover->abi);
	returning.contents.lost = ~(returning.contents.kept | returning.contents.known);
	returning.compared = NO_VERSION;
	if (check_holds(prover, &returning, offset) || returning.comparison.column != COLUMN_CFA ||
	    !returning.comparison.is_wrong)
		return;
	if (prover->walked.has_subroutine)
		returning.footing = FOOTING_STRAY;
	blame(prover, &returning, offset);
}

void check_exit(struct prover *prover, const struct path *path, enum flow flow, uint32_t offset)
{
	struct walked *walked = &prover->walked;
	struct conclusion *conclusion = &walked->conclusion;
	const struct term stack = path->contents.terms[prover->abi->decoder->stack_register];

	walked->switches_stacks |=
		flow != FLOW_JUMP && path->comparison.is_wrong && is_on_other_stack(prover, path);
	if (flow == FLOW_RETURN && path->footing < FOOTING_ROW)
		*(contents_are_balanced(&path->contents, prover->abi) ? &walked->has_even_return
								      : &walked->has_odd_return) =
			true;
	/* It takes more off the stack than the row that it started from knew of. */
	if (path->footing >= FOOTING_ROW && stack.base == TERM_CFA && stack.offset > 0)
		check_doubt(prover, DOUBT_UNPROVEN_PATH, offset);
	if (flow == FLOW_INDIRECT_JUMP || !walked->row ||
	    contents_are_balanced(&path->contents, prover->abi))
		return;
	if (path->footing >= FOOTING_ROW) {
		if (flow == FLOW_RETURN && !path->comparison.is_wrong)
			check_return_alone(prover, path, offset);
	} else if (stack.base == TERM_CFA && conclusion->standing == STANDING_WRONG &&
		   conclusion->footing == FOOTING_AFTER_CALL &&
		   conclusion->at == prover->address + path->blamed && !walked->is_wrong_at_call) {
		/* No program survives this path, so its last call does not return. */
		conclusion->standing = STANDING_UNDECIDED;
		conclusion->doubt = DOUBT_UNPROVEN_PATH;
	}
}

static bool is_part_of(const struct function *part, const struct function *whole)
{
	const char *suffix =
		part->name && whole && whole->name ? text_after(part->name, whole->name) : NULL;

	return suffix && suffix[0] == '.';
}

void check_elsewhere(struct prover *prover, const struct path *path, const struct function *to,
		     uint64_t target)
{
	const struct table *table = prover->table;
	const size_t index = table_find(table, target);

	if (index == table_count(table))
		return;
	if (index != prover->walked.other_index) {
		const struct table_entry entry = table_entry(table, index);

		if (entry.weight > prover->walked.other_budget || entry.is_signal_frame)
			return;
		prover->walked.other_budget -= entry.weight;
		prover->walked.other_index = index;
		table_load(table, index, &prover->other_rows);
	}
	if (prover->other_rows.list.rows.count == 0)
		return;

	const struct unwind_row *row = row_at(&prover->other_rows, target);
	struct path copy;
	copy_path(&copy, path);
	copy.comparison = compare_row(prover->abi, &prover->other_rows, row, &path->contents);
	if (!copy.comparison.is_wrong)
		return;

	struct conclusion conclusion = accusation(prover, &prover->other_rows, row, &copy, target);
	/* A cold part that is empty lies at the start of the next, which is another function's. */
	if (target == conclusion.address &&
	    !is_part_of(to, function_list_find(&prover->program->list, prover->address))) {
		conclusion.standing = STANDING_UNDECIDED;
		conclusion.doubt = DOUBT_UNPROVEN_PATH;
	}
	ARRAY_PUSH(prover->elsewhere, conclusion);
}
