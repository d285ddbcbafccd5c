#include "verify/hints.h"

#include "verify/lookahead.h"
#include "verify/rows.h"

struct choice {
	struct walk *walk;
	uint32_t offset;
	bool made;
	enum rank rank;
	struct state state;
};

/* Of those that fit equally well, the first wins. */
static void consider(struct choice *choice, struct state state, enum trust trust)
{
	if (choice->made && choice->rank == RANK_FITS)
		return;
	state.trust = (uint8_t)(state.trust > trust ? state.trust : trust);
	state.stack_replaced = false;

	const enum rank rank = lookahead_rank(choice->walk, choice->offset, &state);
	if (choice->made && rank <= choice->rank)
		return;
	choice->made = true;
	choice->rank = rank;
	choice->state = state;
}

static bool jumps_with_frame(const struct progress *progress, enum frame frame)
{
	for (unsigned i = 0; i < progress->jump_count; i++) {
		if (progress->jumps[i].frame == frame)
			return true;
	}
	return false;
}

/* An AArch64 row shows that the record was saved. A jump may show that nothing points at it. */
static bool is_refuted(const struct progress *progress, const struct state *row)
{
	for (unsigned i = 0; i < progress->jump_count && !progress->has_frame; i++) {
		if (state_has_saved(&progress->jumps[i], VALUE_CALLER_FRAME))
			return row->frame == FRAME_COMPLETE;
	}
	return false;
}

static bool is_unfit(const struct choice *choice)
{
	return !choice->made || choice->rank == RANK_MISFITS;
}

/* Where nothing gives a function's end, the code may be the next function, or a part of any. */
static void consider_other_functions(struct choice *choice, bool has_switch)
{
	const struct subject *subject = &choice->walk->subject;
	const struct function *function = subject->function;
	/* A label that starts believable code is most likely a function without a type. */
	const bool is_label =
		choice->offset == 0 && function->name && !(function->flags & FUNCTION_CALLED);
	struct choice start = { .walk = choice->walk, .offset = choice->offset };

	consider(&start, subject_entry_state(subject), is_label ? TRUST_HINTED : TRUST_BLIND);
	if (!choice->made || start.rank > choice->rank ||
	    (start.rank == RANK_VIOLATES && !has_switch))
		*choice = start;
}

/* Cases of another function's switch, that is. If that has no frame, it is reported itself. */
static bool may_hold_foreign_cases(const struct walk *walk)
{
	const struct function *function = walk->subject.function;

	return walk->progress.has_frame || (function->name ? function_is_cold_by_name(function)
							   : !(function->flags & FUNCTION_SIZED));
}

static struct state blind_entry_state(const struct subject *subject)
{
	struct state state = subject_entry_state(subject);

	state.trust = TRUST_BLIND;
	return state;
}

bool hints_is_frameless_function(struct walk *walk, uint32_t offset)
{
	const struct state state = blind_entry_state(&walk->subject);

	return lookahead_rank(walk, offset, &state) == RANK_VIOLATES;
}

/* One starts by making room on the stack, which a block of the function has already. */
static bool is_second_entry(struct walk *walk, uint32_t start)
{
	const struct subject *subject = &walk->subject;
	const struct decoder *decoder = subject->decoder;
	const uint32_t watched = register_bit(decoder->stack_register) |
				 register_bit(decoder->frame_register) |
				 register_bit(decoder->link_register);
	struct instruction first = subject_decode(subject, start);

	for (uint32_t offset = start;
	     first.flow == FLOW_NEXT && !(instruction_writes(&first) & watched);
	     first = subject_decode(subject, offset))
		offset += first.length;
	return instruction_grows_stack(decoder, &first) &&
	       function_starts_at_entry(subject->function) &&
	       hints_is_frameless_function(walk, start);
}

/*
 * The body also knows the stack pointer, which a row with a frame may not. And only a jump without
 * a frame gives a reason to prefer a row without one.
 */
static void consider_row(struct choice *choice, const struct state *row)
{
	const struct progress *progress = &choice->walk->progress;

	if (progress->has_body &&
	    (row->frame == FRAME_COMPLETE || !jumps_with_frame(progress, FRAME_NONE)))
		consider(choice, progress->body, TRUST_HINTED);
	if (!progress->has_body || row->frame != FRAME_COMPLETE)
		consider(choice, *row, TRUST_HINTED);
}

/* Whether no state so far suits the code, or the best makes it pop a frame that it lacks. */
static bool lacks_way_in(const struct choice *choice)
{
	return is_unfit(choice) ||
	       (choice->rank == RANK_UNLIKELY && choice->state.frame == FRAME_NONE);
}

struct hint hints_choose(struct walk *walk, uint32_t offset)
{
	const struct function *function = walk->subject.function;
	const struct progress *progress = &walk->progress;
	const bool is_sized = function->flags & FUNCTION_SIZED;
	const bool switches_in_frame = jumps_with_frame(progress, FRAME_COMPLETE);
	struct choice choice = { .walk = walk, .offset = offset };
	struct state row;
	const bool has_row = rows_state(&walk->subject, &walk->rows, offset, &row) &&
			     !is_refuted(progress, &row);

	if (has_row) {
		consider_row(&choice, &row);
		/* The table and a jump agree, and no other jump can lead here. */
		if (!switches_in_frame && !is_unfit(&choice) &&
		    jumps_with_frame(progress, row.frame))
			return (struct hint){ choice.state, false };
	}
	/* With neither a size nor a name, the code may belong to any other function. */
	for (unsigned i = 0; i < progress->jump_count; i++)
		consider(&choice, progress->jumps[i],
			 function->name || is_sized ? TRUST_HINTED : TRUST_BLIND);

	const bool jump_violates = progress->switches_before_frame && !has_row &&
				   !switches_in_frame && !is_unfit(&choice) &&
				   choice.rank <= RANK_VIOLATES;
	const struct state *after_call = visits_cut_short(&walk->visits, offset);
	/* Nothing else leads here, so the call before does return. */
	if (after_call && is_sized && lacks_way_in(&choice)) {
		struct hint hint = { *after_call, false };

		if (hint.state.trust == TRUST_AFTER_CALL)
			hint.state.trust = TRUST_CERTAIN;
		return hint;
	}
	/* With neither a switch nor a row to give it a frame, it may be a second entry. */
	if (is_sized && !switches_in_frame && !(has_row && row.frame == FRAME_COMPLETE) &&
	    is_second_entry(walk, offset))
		return (struct hint){ blind_entry_state(&walk->subject), false };
	if (progress->has_body)
		consider(&choice, progress->body, has_row ? TRUST_HINTED : TRUST_BLIND);
	if (!is_sized)
		consider_other_functions(&choice, switches_in_frame);
	else if (is_unfit(&choice))
		consider(&choice, subject_entry_state(&walk->subject), TRUST_BLIND);
	if (choice.rank <= RANK_UNLIKELY && choice.rank != RANK_VIOLATES && !has_row &&
	    may_hold_foreign_cases(walk))
		consider(&choice, state_in_any_frame(&walk->subject), TRUST_BLIND);
	return (struct hint){ choice.state,
			      is_sized && jump_violates && choice.rank > RANK_VIOLATES };
}
