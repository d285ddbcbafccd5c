#include "verify/lookahead.h"

#include "verify/proof.h"

enum {
	MOST_RUNS = 32,
	MOST_PASSES = 16, /* over each function */
};

/* A straight stretch of code that has been looked at, or will be. */
struct run {
	uint32_t start;
	uint32_t end;
	struct state state;
};

struct lookahead {
	struct walk *walk;
	unsigned count;
	struct run runs[MOST_RUNS];
};

/* Code that has been followed with a frame does not expect a path without one, or the reverse. */
static enum rank rank_arrival(unsigned frames, const struct state *state)
{
	if (frames & 1U << state->frame)
		return state_is_suspect(state) ? RANK_UNDECIDED : RANK_FITS;
	if (state->frame == FRAME_COMPLETE
		    ? frames & 1U << FRAME_NONE
		    : state->frame == FRAME_NONE && frames == 1U << FRAME_COMPLETE)
		return RANK_MISFITS;
	return RANK_UNDECIDED;
}

static enum rank rank_departure(const struct walk *walk, const struct state *state,
				const struct step *step)
{
	const enum departure departure = state_departure(state, step->kind == STEP_RETURN);

	if (departure == DEPARTS_CLOBBERED)
		return state->frame == FRAME_CLEARED ? RANK_MISFITS : RANK_VIOLATES;
	if (departure == DEPARTS_AS_PIECE ||
	    (departure == DEPARTS_TO_OTHER_STACK && !state->had_frame))
		return RANK_UNLIKELY;
	if (step->kind == STEP_RETURN)
		return departure == DEPARTS_MID_FRAME && !state->in_subroutine ? RANK_MISFITS
									       : RANK_FITS;
	if (step->kind != STEP_EXIT || !subject_is_tail_call(&walk->subject, step->target))
		return RANK_UNDECIDED;
	return departure == DEPARTS_MID_FRAME ? RANK_UNLIKELY : RANK_FITS;
}

static enum rank rank_step(const struct walk *walk, const struct state *state,
			   const struct step *step)
{
	switch (step->kind) {
	case STEP_CALL:
		return RANK_FITS;
	case STEP_FAULT:
		if (step->fault.second_frame)
			return RANK_MISFITS;
		if (reason_verdict(step->fault.reason) != VERDICT_VIOLATION)
			return RANK_UNDECIDED;
		return proof_holds(&walk->subject, state, step->fault) ? RANK_VIOLATES
								       : RANK_UNPROVEN;
	case STEP_EXIT:
	case STEP_RETURN:
	case STEP_INDIRECT_JUMP:
		return rank_departure(walk, state, step);
	default:
		return RANK_UNDECIDED;
	}
}

static void add_run(struct lookahead *ahead, uint32_t start, const struct state *state)
{
	for (unsigned i = 0; i < ahead->count; i++) {
		if (start >= ahead->runs[i].start && start <= ahead->runs[i].end)
			return;
	}
	if (ahead->count < MOST_RUNS)
		ahead->runs[ahead->count++] = (struct run){ start, start, *state };
}

static enum rank follow(struct lookahead *ahead, struct run *run)
{
	struct walk *walk = ahead->walk;
	const struct subject *subject = &walk->subject;

	for (; run->end < subject->code.size && walk->lookahead_steps != 0;
	     walk->lookahead_steps--) {
		enum rank rank = rank_arrival(visits_frames(&walk->visits, run->end), &run->state);
		struct step step;

		if (rank != RANK_UNDECIDED)
			return rank;
		step_take(subject, &run->state, run->end, &step);
		rank = rank_step(walk, &run->state, &step);
		if (rank != RANK_UNDECIDED)
			return rank;
		if (step.kind == STEP_JUMP)
			add_run(ahead, subject_offset(subject, step.target), &run->state);
		if (!step.goes_on)
			break;
		run->end = step.next;
	}
	return RANK_UNDECIDED;
}

void lookahead_reset(struct walk *walk)
{
	visits_reset(&walk->visits, walk->subject.code.size);
	walk->lookahead_steps = MOST_PASSES * (uint64_t)walk->subject.code.size;
}

enum rank lookahead_rank(struct walk *walk, uint32_t offset, const struct state *state)
{
	struct lookahead ahead;
	enum rank rank = RANK_UNDECIDED;

	ahead.walk = walk;
	ahead.count = 0;
	add_run(&ahead, offset, state);
	for (unsigned i = 0; i < ahead.count && rank == RANK_UNDECIDED; i++)
		rank = follow(&ahead, &ahead.runs[i]);
	return rank;
}
