#include "verify/probe.h"

/* These bounds keep the whole analysis linear. */
enum {
	MOST_STEPS = 192,
	MOST_FORKS = 4,
};

struct fork {
	uint32_t offset;
	struct state state;
};

struct probe {
	const struct walk *walk;
	unsigned steps;
	unsigned fork_count;
	struct fork forks[MOST_FORKS];
};

static enum rank rank_arrival(uint16_t marks, const struct state *state)
{
	const uint16_t mark = state_mark(state);

	if (marks & mark)
		return state_is_suspect(state) ? RANK_UNDECIDED : RANK_FITS;
	if (mark == MARK_COMPLETE ? marks & MARK_ANY_UNFRAMED
				  : (mark & MARK_ANY_UNFRAMED) && marks == MARK_COMPLETE)
		return RANK_MISFITS;
	return RANK_UNDECIDED;
}

static enum rank rank_departure(const struct walk *walk, const struct state *state,
				const struct step *step)
{
	const enum departure departure = state_departure(state, step->kind == STEP_RETURN);

	if (departure == DEPARTS_CLOBBERED)
		return RANK_VIOLATES;
	if (departure == DEPARTS_AS_PIECE ||
	    (departure == DEPARTS_TO_OTHER_STACK && !state->had_frame))
		return RANK_DOUBTFUL;
	if (step->kind == STEP_RETURN)
		return departure == DEPARTS_MID_FRAME && !state->in_subroutine ? RANK_MISFITS
									       : RANK_FITS;
	if (step->kind != STEP_EXIT || step->target == function_end(walk->subject.function))
		return RANK_UNDECIDED;

	const struct function *to = function_list_find(&walk->subject.program->list, step->target);
	if (to && !(to->flags & FUNCTION_PLT) &&
	    (to->address != step->target || !function_starts_at_entry(to)))
		return RANK_UNDECIDED;
	return departure == DEPARTS_MID_FRAME ? RANK_DOUBTFUL : RANK_FITS;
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
		return reason_verdict(step->fault.reason) == VERDICT_VIOLATION ? RANK_VIOLATES
									       : RANK_UNDECIDED;
	case STEP_EXIT:
	case STEP_RETURN:
	case STEP_INDIRECT_JUMP:
		return rank_departure(walk, state, step);
	default:
		return RANK_UNDECIDED;
	}
}

static enum rank follow(struct probe *probe, struct fork path)
{
	const struct walk *walk = probe->walk;
	const struct subject *subject = &walk->subject;

	while (probe->steps++ < MOST_STEPS && path.offset < subject->code.size) {
		enum rank rank = rank_arrival(walk->marks.items[path.offset], &path.state);
		struct step step;

		if (rank != RANK_UNDECIDED)
			return rank;
		step_take(subject, &path.state, path.offset, &step);
		rank = rank_step(walk, &path.state, &step);
		if (rank != RANK_UNDECIDED)
			return rank;
		if (step.kind == STEP_JUMP && probe->fork_count < MOST_FORKS)
			probe->forks[probe->fork_count++] =
				(struct fork){ subject_offset(subject, step.target), path.state };
		if (!step.goes_on)
			break;
		path.offset = step.next;
	}
	return RANK_UNDECIDED;
}

enum rank probe_rank(const struct walk *walk, uint32_t offset, const struct state *state)
{
	struct probe probe;
	enum rank rank;

	probe.walk = walk;
	probe.steps = probe.fork_count = 0;
	rank = follow(&probe, (struct fork){ offset, *state });
	while (rank == RANK_UNDECIDED && probe.fork_count != 0)
		rank = follow(&probe, probe.forks[--probe.fork_count]);
	return rank;
}

bool probe_doubts_return(const struct walk *walk, uint32_t offset, const struct state *state)
{
	const enum rank rank = probe_rank(walk, offset, state);

	return rank == RANK_MISFITS || rank == RANK_DOUBTFUL;
}
