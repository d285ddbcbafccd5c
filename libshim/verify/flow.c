#include "verify/flow.h"

#include "verify/lookahead.h"
#include "verify/proof.h"
#include "verify/rows.h"

/* A path as it is followed. */
struct run {
	struct walk *walk;
	struct state state;
	uint32_t start; /* it has gone straight on from here */
	uint32_t block; /* and without a branch from here */
	uint32_t offset;
	uint32_t trace_step;
	bool after_call;
};

void flow_start(struct walk *walk, struct path path)
{
	ARRAY_PUSH(&walk->after_jumps, path);
}

void flow_report(struct walk *walk, const struct state *state, struct fault fault,
		 uint32_t trace_step)
{
	struct progress *progress = &walk->progress;
	const bool is_violation = proof_holds(&walk->subject, state, fault);

	if (progress->fault.reason != REASON_NONE && !is_violation)
		return;
	if (reason_verdict(fault.reason) == VERDICT_VIOLATION && !is_violation)
		fault.reason = REASON_UNPROVEN_PATH;
	progress->fault = fault;
	progress->is_violation = is_violation;
	progress->fault_state = *state;
	if (walk->trace)
		walk->trace->last = trace_step;
}

static void report(const struct run *run, enum reason reason, uint32_t at)
{
	flow_report(run->walk, &run->state, (struct fault){ .reason = reason, .at = at },
		    run->trace_step);
}

/* Returns whether the path leaves with part of its frame still there. */
static bool depart(const struct run *run, bool returns)
{
	struct progress *progress = &run->walk->progress;
	const enum departure departure = state_departure(&run->state, returns);

	progress->suspect_left |= state_is_suspect(&run->state);
	progress->is_piece |= departure == DEPARTS_AS_PIECE;
	progress->switches_stack |= departure == DEPARTS_TO_OTHER_STACK;
	progress->starts_thread |= departure == DEPARTS_AS_THREAD;
	if (departure == DEPARTS_CLOBBERED)
		report(run, REASON_CLOBBERED, run->state.written_at);
	return departure == DEPARTS_MID_FRAME;
}

static void take_return(const struct run *run)
{
	const struct state *state = &run->state;

	/* No compiler returns with the frame up, so any guess on the way is the likelier cause. */
	if (depart(run, true) && state->frame == FRAME_COMPLETE && !state->in_subroutine)
		report(run, state->trust == TRUST_CERTAIN ? REASON_BAD_FRAME : REASON_UNPROVEN_PATH,
		       run->offset);
}

/* The state in which a jump may leave: an epilogue has put everything back, followed or not. */
static struct state leave(const struct run *run)
{
	struct state state =
		depart(run, false) ? run->state : subject_entry_state(&run->walk->subject);

	state.trust = run->state.trust;
	return state;
}

static void take_exit(const struct run *run, uint64_t target, bool is_conditional)
{
	const bool goes_to_end = target == function_end(run->walk->subject.function);
	struct side_entry entry = { target, leave(run) };

	/* A blind path may be data, unless it has made a frame. */
	if (run->state.trust == TRUST_BLIND && (goes_to_end || run->state.frame != FRAME_COMPLETE))
		return;
	/* The last block may be one that the compiler knew to be dead, and left empty. */
	if (is_conditional && goes_to_end)
		entry.state.trust = TRUST_HINTED;
	if (!state_is_suspect(&run->state) &&
	    subject_makes_side_entry(&run->walk->subject, target,
				     !state_is_untouched(&entry.state)))
		ARRAY_PUSH(&run->walk->exits, entry);
}

static void take_indirect_jump(const struct run *run, const struct step *step)
{
	struct progress *progress = &run->walk->progress;
	const struct state state = leave(run);

	if (state_is_suspect(&run->state) || step->instruction.through_slot)
		return;
	progress->switches_before_frame |= !run->state.had_frame;
	for (unsigned i = 0; i < progress->jump_count; i++) {
		if (progress->jumps[i].frame == state.frame &&
		    (state.frame == FRAME_COMPLETE || value_equal(progress->jumps[i].sp, state.sp)))
			return;
	}
	if (progress->jump_count == MOST_JUMP_STATES)
		report(run, REASON_TOO_MANY_STATES, run->offset);
	else
		progress->jumps[progress->jump_count++] = state;
}

/*
 * gcc ends a block that cannot be reached with nothing, so it seems to run into the next. The
 * unwind rows show that: between the two, a whole frame comes or goes with no instruction to do it.
 * Rows can be wrong, so the next block must also show that it does not suit the state.
 */
static bool is_dead_end(const struct run *run, const struct step *step, uint32_t next)
{
	const struct subject *subject = &run->walk->subject;
	struct unwind_rows *rows = &run->walk->rows;
	const bool framed = run->state.frame == FRAME_COMPLETE;
	struct state here;
	struct state there;

	/* With no rows, it is enough that a block of the body runs into code that has no frame. */
	if (!subject->function->fde)
		return framed && run->walk->progress.has_body && step->kind == STEP_PLAIN &&
		       next < subject->code.size &&
		       (visits_frames(&run->walk->visits, next) & 1U << FRAME_NONE);
	if (!(framed || state_is_untouched(&run->state)) ||
	    rows_find(subject, rows, next) == rows_find(subject, rows, run->offset) ||
	    !rows_state(subject, rows, run->offset, &here) ||
	    !rows_state(subject, rows, next, &there))
		return false;

	const bool frame_changes =
		framed ? here.frame == FRAME_COMPLETE && state_is_untouched(&there)
		       : state_is_untouched(&here) && there.frame == FRAME_COMPLETE;
	return frame_changes && lookahead_rank(run->walk, next, &run->state) < RANK_UNDECIDED;
}

static void take_jump(struct run *run, const struct step *step, uint32_t target)
{
	struct walk *walk = run->walk;

	/* Go guards the constants at a function's end with a loop that nothing reaches. */
	if (run->state.go && target == run->offset && run->state.trust >= TRUST_HINTED)
		visits_cover(&walk->visits, target, walk->subject.code.size);

	/* A loop that moves the stack pointer, such as a stack probe, may end anywhere. */
	const struct state *before = target >= run->start && target <= run->offset
					     ? visits_latest(&walk->visits, target)
					     : NULL;
	if (before && before->frame == run->state.frame && !value_equal(before->sp, run->state.sp))
		state_lose_stack(&run->state);
	if (run->state.frame != FRAME_COMPLETE || !is_dead_end(run, step, target))
		flow_start(walk, (struct path){ target, run->state, run->trace_step, false });
}

static void take_call(struct run *run, uint32_t next)
{
	if (run->state.frame == FRAME_CLEARED)
		depart(run, false);
	if (run->state.trust == TRUST_CERTAIN)
		run->state.trust = TRUST_AFTER_CALL;
	if (next < run->walk->subject.code.size)
		ARRAY_PUSH(&run->walk->after_calls,
			   (struct path){ next, run->state, run->trace_step, true });
}

/* With no rows to show a dead end, the other paths must: they may reach the call with a frame. */
static void take_fault(const struct run *run, struct fault fault)
{
	if (!run->walk->subject.function->fde && state_is_untouched(&run->state) &&
	    fault.reason == REASON_CALL_WITHOUT_FRAME)
		ARRAY_PUSH(&run->walk->deferred_calls,
			   (struct deferred_call){ { fault.at, run->state, run->trace_step, false },
						   run->block });
	else
		flow_report(run->walk, &run->state, fault, run->trace_step);
}

void flow_settle_deferred_calls(struct walk *walk)
{
	const unsigned framed = 1U << FRAME_COMPLETE;

	for (size_t i = 0; i < walk->deferred_calls.count && !walk->progress.is_violation; i++) {
		const struct deferred_call *call = &walk->deferred_calls.items[i];
		const bool ran_on = (visits_frames(&walk->visits, call->path.offset) & framed) &&
				    !(visits_frames(&walk->visits, call->block) & framed);

		flow_report(walk, &call->path.state,
			    (struct fault){ .reason = ran_on ? REASON_UNPROVEN_PATH
							     : REASON_CALL_WITHOUT_FRAME,
					    .at = call->path.offset },
			    call->path.trace_step);
	}
}

static void note_state(const struct run *run, const struct step *step)
{
	struct progress *progress = &run->walk->progress;

	progress->has_frame |= run->state.had_frame;
	if (state_is_suspect(&run->state) && !progress->has_suspect) {
		progress->has_suspect = true;
		progress->suspect_state = run->state;
		progress->suspect_step = run->trace_step;
	}
	/* At a jump or a call the prologue is over, so the stack pointer has its usual value. */
	if (run->state.frame == FRAME_COMPLETE && !progress->has_body &&
	    step->instruction.flow != FLOW_NEXT && step->kind != STEP_LITERAL) {
		progress->has_body = true;
		progress->body = run->state;
	}
}

/* Returns whether the path goes on to the next instruction. */
static bool dispatch(struct run *run, const struct step *step)
{
	struct walk *walk = run->walk;
	const uint32_t target = subject_offset(&walk->subject, step->target);

	switch (step->kind) {
	case STEP_PLAIN:
		break;
	case STEP_LITERAL:
		if (subject_holds(&walk->subject, step->target))
			visits_cover(&walk->visits, target,
				     (uint64_t)target + step->instruction.literal_size);
		break;
	case STEP_CALL:
		take_call(run, step->next);
		return false;
	case STEP_SUBROUTINE:
		flow_start(walk,
			   (struct path){ target, step_into_subroutine(&walk->subject, &run->state),
					  run->trace_step, false });
		return target != step->next;
	case STEP_JUMP:
		take_jump(run, step, target);
		break;
	case STEP_EXIT:
		take_exit(run, step->target, step->goes_on);
		break;
	case STEP_INDIRECT_JUMP:
		take_indirect_jump(run, step);
		break;
	case STEP_RETURN:
		take_return(run);
		break;
	case STEP_TRAP:
		depart(run, false);
		break;
	case STEP_OTHER_STACK:
		walk->progress.switches_stack = walk->progress.suspect_left = true;
		break;
	case STEP_FAULT:
		take_fault(run, step->fault);
		break;
	}
	return step->goes_on && !walk->progress.is_violation;
}

/* Returns whether the path has something new to learn at the instruction. */
static bool arrive(struct run *run)
{
	struct walk *walk = run->walk;

	/* An epilogue that joins code without a frame has restored the register. */
	if (run->state.frame == FRAME_RELOADED && run->state.had_frame &&
	    (visits_frames(&walk->visits, run->offset) & 1U << FRAME_NONE)) {
		walk->progress.suspect_left = true;
		return false;
	}

	const enum arrival arrival = visits_arrive(&walk->visits, run->offset, &run->state);
	if (arrival == ARRIVAL_TOO_MANY)
		report(run, REASON_TOO_MANY_STATES, run->offset);
	if (arrival == ARRIVAL_NEW && walk->trace) {
		ARRAY_PUSH(&walk->trace->steps,
			   (struct trace_step){ run->offset, run->trace_step, run->state });
		run->trace_step = (uint32_t)walk->trace->steps.count - 1;
	}
	return arrival == ARRIVAL_NEW;
}

static void run_off_the_end(const struct run *run)
{
	const struct function *function = run->walk->subject.function;

	if ((function->flags & FUNCTION_RUNS_ON) && !run->after_call)
		take_exit(run, function_end(function), false);
	else
		depart(run, false);
}

static void follow(struct walk *walk, const struct path *path)
{
	struct run run = { .walk = walk,
			   .state = path->state,
			   .start = path->offset,
			   .block = path->offset,
			   .offset = path->offset,
			   .trace_step = path->trace_step,
			   .after_call = path->after_call };

	for (bool goes_on = true; goes_on;) {
		struct step step;

		if (run.offset >= walk->subject.code.size) {
			run_off_the_end(&run);
			break;
		}
		if (!arrive(&run))
			break;
		step_take(&walk->subject, &run.state, run.offset, &step);
		note_state(&run, &step);
		goes_on = dispatch(&run, &step) && !is_dead_end(&run, &step, step.next);
		run.offset = step.next;
		if (step.instruction.flow == FLOW_BRANCH)
			run.block = step.next;
	}
	visits_cover(&walk->visits, run.start, run.offset);
}

/* The code after such a call is something else than its continuation. */
static bool seems_not_to_return(struct walk *walk, const struct path *after_call)
{
	const enum rank rank = lookahead_rank(walk, after_call->offset, &after_call->state);

	return rank == RANK_MISFITS || rank == RANK_UNLIKELY;
}

void flow_follow(struct walk *walk)
{
	while (!walk->progress.is_violation) {
		struct paths *paths =
			walk->after_jumps.count != 0 ? &walk->after_jumps : &walk->after_calls;

		if (paths->count == 0)
			break;

		const struct path path = paths->items[--paths->count];
		if (paths == &walk->after_calls && seems_not_to_return(walk, &path))
			visits_set_cut_short(&walk->visits, path.offset, &path.state);
		else
			follow(walk, &path);
	}
}
