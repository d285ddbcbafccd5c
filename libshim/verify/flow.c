#include "verify/flow.h"

#include "verify/hints.h"
#include "verify/probe.h"
#include "verify/sweep.h"

#define NOT_SAVED UINT32_MAX

struct path {
	struct state state;
	uint32_t offset;
	uint32_t run_start; /* it has gone straight on from here */
	uint32_t saved;     /* the index of a copy of `state`, or NOT_SAVED */
	uint32_t trace_step;
	bool after_call; /* with no jump since, so it may have run past a call that never returns */
};

void flow_cover(struct walk *walk, uint64_t start, uint64_t end)
{
	const size_t size = walk->subject.code.size;

	if (start < end && start < size)
		memset(walk->covered.items + start, 1, (end < size ? end : size) - start);
}

static void queue(struct walk *walk, struct path *path, uint32_t offset, bool after_call)
{
	if (walk->marks.items[offset] & state_mark(&path->state))
		return;
	if (path->saved == NOT_SAVED) {
		path->saved = (uint32_t)walk->states.count;
		ARRAY_PUSH(&walk->states, path->state);
	}

	const struct pending_path pending = { offset, path->saved, path->trace_step, after_call };
	if (path->state.frame == FRAME_COMPLETE)
		ARRAY_PUSH(&walk->framed_paths, pending);
	else
		ARRAY_PUSH(&walk->unframed_paths, pending);
}

void flow_start(struct walk *walk, uint32_t offset, const struct state *state, uint32_t trace_step)
{
	struct path path = { .state = *state, .saved = NOT_SAVED, .trace_step = trace_step };

	queue(walk, &path, offset, false);
}

static bool is_proof(const struct walk *walk, const struct state *state, struct fault fault)
{
	const struct function *function = walk->subject.function;
	/* Data that happens to decode does not save the register before it writes to it. */
	const bool saved = state_has_saved(state, VALUE_CALLER_FRAME) || state->had_frame;
	const bool about_call = fault.reason == REASON_CALL_WITHOUT_FRAME;

	if (state->trust == TRUST_CERTAIN)
		return true;
	/* Only a function's start makes room for the link register and saves it. */
	const bool has_prologue = walk->subject.decoder->link_register != REGISTER_NONE &&
				  state_has_saved(state, VALUE_RETURN_ADDRESS) &&
				  state->sp.offset < 0;
	if (state->trust == TRUST_BLIND &&
	    (about_call ? !has_prologue : fault.second_frame || !saved))
		return false;
	if (state->trust == TRUST_HINTED && !about_call && !saved &&
	    !(function->flags & FUNCTION_MID_FRAME))
		return false;
	return sweep_looks_like_code(walk->subject.program, function->address + fault.at,
				     function_end(function));
}

void flow_report(struct walk *walk, const struct state *state, struct fault fault,
		 uint32_t trace_step)
{
	struct progress *progress = &walk->progress;

	if (state->trust != TRUST_CERTAIN && progress->assumed) {
		progress->needs_care = true;
		return;
	}
	if (reason_verdict(fault.reason) == VERDICT_VIOLATION && !is_proof(walk, state, fault))
		fault.reason = REASON_UNPROVEN_PATH;
	if (progress->fault.reason != REASON_NONE &&
	    reason_verdict(fault.reason) != VERDICT_VIOLATION)
		return;
	progress->fault = fault;
	progress->is_violation = reason_verdict(fault.reason) == VERDICT_VIOLATION;
	progress->fault_state = *state;
	if (walk->trace)
		walk->trace->last = trace_step;
}

static void report(struct walk *walk, const struct path *path, enum reason reason, uint32_t at)
{
	flow_report(walk, &path->state, (struct fault){ .reason = reason, .at = at },
		    path->trace_step);
}

/* Returns whether the path leaves with part of its frame still there. */
static bool depart(struct walk *walk, const struct path *path, bool returns)
{
	const enum departure departure = state_departure(&path->state, returns);

	walk->progress.suspect_left |= state_is_suspect(&path->state);
	walk->progress.is_piece |= departure == DEPARTS_AS_PIECE;
	walk->progress.switches_stack |= departure == DEPARTS_TO_OTHER_STACK;
	if (departure == DEPARTS_CLOBBERED)
		report(walk, path, REASON_CLOBBERED, path->state.written_at);
	return departure == DEPARTS_MID_FRAME;
}

static void take_return(struct walk *walk, const struct path *path)
{
	const struct state *state = &path->state;

	if (!depart(walk, path, true) || state->frame != FRAME_COMPLETE || state->in_subroutine)
		return;
	/* No compiler returns with the frame up, so a guess on the way was wrong. */
	if (state->trust != TRUST_CERTAIN)
		report(walk, path, REASON_UNPROVEN_PATH, path->offset);
	else if (value_equal(state->sp, (struct value){ VALUE_ENTRY_STACK, 0 }))
		report(walk, path, REASON_BAD_FRAME, path->offset);
}

static void add_exit(struct walk *walk, const struct path *path, uint64_t target, bool mid_frame)
{
	struct side_entry entry = { target, path->state };

	/* An epilogue has put everything back, whether or not the state could follow that. */
	if (!mid_frame) {
		state_init(&entry.state, walk->subject.decoder, path->state.go);
		entry.state.trust = path->state.trust;
	}
	ARRAY_PUSH(&walk->exits, entry);
}

static void take_exit(struct walk *walk, const struct path *path, uint64_t target)
{
	const struct function *from = walk->subject.function;
	const bool mid_frame = depart(walk, path, false);

	if (state_is_suspect(&path->state) || path->state.trust == TRUST_BLIND ||
	    (!mid_frame && from->fde))
		return;

	const struct function *to = function_list_find(&walk->subject.program->list, target);
	if (!to || (to->flags & FUNCTION_PLT))
		return;
	/* A cold part and its parent each have unwind rows, which say the same as this state. */
	if (from->fde && to->fde && ((from->flags | to->flags) & FUNCTION_MID_FRAME))
		return;

	const bool to_start = target == to->address && function_starts_at_entry(to);
	if (mid_frame && to_start && walk->progress.assumed)
		walk->progress.needs_care = true;
	else if (mid_frame || !to_start)
		add_exit(walk, path, target, mid_frame);
}

static void take_indirect_jump(struct walk *walk, const struct path *path, const struct step *step)
{
	struct progress *progress = &walk->progress;

	depart(walk, path, false);
	if (state_is_suspect(&path->state) || step->instruction.through_slot)
		return;
	/* A switch before the prologue: code without a frame may now be anywhere. */
	walk->careful |= !path->state.had_frame;
	for (unsigned i = 0; i < progress->jump_count; i++) {
		if (state_mark(&progress->jumps[i]) == state_mark(&path->state))
			return;
	}
	if (progress->jump_count < MOST_JUMP_STATES)
		progress->jumps[progress->jump_count++] = path->state;
}

static void note_body(struct walk *walk, const struct path *path)
{
	if (path->state.frame == FRAME_COMPLETE && !walk->progress.has_body) {
		walk->progress.has_body = true;
		walk->progress.body = path->state;
	}
}

static void note_call(struct walk *walk, struct path *path)
{
	note_body(walk, path);
	if (path->state.trust == TRUST_CERTAIN) {
		path->state.trust = TRUST_AFTER_CALL;
		path->saved = NOT_SAVED;
	}
	path->after_call = true;
}

/* Returns whether to go on after the call now. */
static bool take_call(struct walk *walk, struct path *path, uint32_t next)
{
	note_call(walk, path);
	if (next >= walk->subject.code.size)
		return false;
	/* Paths without a frame go first: where they arrive, the call before does not return. */
	if (walk->unframed_paths.count == 0 && !walk->careful) {
		walk->progress.assumed = true;
		return true;
	}
	queue(walk, path, next, true);
	return false;
}

static void note_state(struct walk *walk, const struct path *path)
{
	struct progress *progress = &walk->progress;

	progress->has_frame |= path->state.had_frame;
	if (state_is_suspect(&path->state) && !progress->has_suspect) {
		progress->has_suspect = true;
		progress->suspect_state = path->state;
		progress->suspect_step = path->trace_step;
	}
}

static void take_fault(struct walk *walk, const struct path *path, struct fault fault)
{
	struct state framed;

	/* gcc ends a block that cannot be reached with nothing, so it seems to run into the next.
	 */
	if (path->state.frame == FRAME_NONE && !state_has_saved(&path->state, VALUE_CALLER_FRAME) &&
	    hints_frame_appears(walk, path->run_start, path->offset, &framed))
		flow_start(walk, path->offset, &framed, TRACE_NO_STEP);
	else
		flow_report(walk, &path->state, fault, path->trace_step);
}

/* Returns whether the path goes on to the next instruction. */
static bool dispatch(struct walk *walk, struct path *path, const struct step *step)
{
	const uint32_t target = subject_offset(&walk->subject, step->target);

	switch (step->kind) {
	case STEP_PLAIN:
		break;
	case STEP_LITERAL:
		if (subject_holds(&walk->subject, step->target))
			flow_cover(walk, target, (uint64_t)target + step->instruction.literal_size);
		break;
	case STEP_CALL:
		return take_call(walk, path, step->next);
	case STEP_SUBROUTINE: {
		const struct state inside = step_into_subroutine(&walk->subject, &path->state);

		flow_start(walk, target, &inside, path->trace_step);
		return target != step->next;
	}
	case STEP_JUMP:
		/* Go guards the constants at a function's end with a loop that nothing reaches. */
		if (path->state.go && target == path->offset && path->state.trust >= TRUST_HINTED)
			flow_cover(walk, target, walk->subject.code.size);
		queue(walk, path, target, false);
		break;
	case STEP_EXIT:
		/* A branch to the very end leads to a block that the compiler knew to be dead. */
		if (step->target != function_end(walk->subject.function) || !step->goes_on)
			take_exit(walk, path, step->target);
		break;
	case STEP_INDIRECT_JUMP:
		note_body(walk, path);
		take_indirect_jump(walk, path, step);
		break;
	case STEP_RETURN:
		take_return(walk, path);
		break;
	case STEP_TRAP:
		note_body(walk, path);
		depart(walk, path, false);
		break;
	case STEP_OTHER_STACK:
		walk->progress.switches_stack = walk->progress.suspect_left = true;
		break;
	case STEP_FAULT:
		take_fault(walk, path, step->fault);
		break;
	}
	return step->goes_on && !walk_is_over(walk);
}

/* Marks the instruction, unless the path has nothing new to learn there. */
static bool arrive(struct walk *walk, struct path *path)
{
	uint16_t *marks = &walk->marks.items[path->offset];
	const uint16_t mark = state_mark(&path->state);

	if (*marks & mark)
		return false;
	if ((*marks & MARK_ANY_UNFRAMED) && path->after_call && mark == MARK_COMPLETE)
		return false;
	/* An epilogue that joins code without a frame has restored the register. */
	if ((*marks & MARK_ANY_UNFRAMED) && mark == MARK_RELOADED && path->state.had_frame &&
	    probe_rank(walk, path->offset, &path->state) != RANK_VIOLATES) {
		walk->progress.suspect_left = true;
		return false;
	}
	*marks |= mark;
	if (walk->trace) {
		ARRAY_PUSH(&walk->trace->steps,
			   (struct trace_step){ path->offset, path->trace_step, path->state });
		path->trace_step = (uint32_t)walk->trace->steps.count - 1;
	}
	return true;
}

static void run_off_the_end(struct walk *walk, const struct path *path)
{
	const struct function *function = walk->subject.function;

	if ((function->flags & FUNCTION_RUNS_ON) && !path->after_call)
		take_exit(walk, path, function_end(function));
	else
		depart(walk, path, false);
}

static bool can_skim(const struct walk *walk, const struct state *state)
{
	const struct subject *subject = &walk->subject;

	if (walk->trace || state->copy_count != 0 || state->stack_replaced)
		return false;
	return state->frame == FRAME_COMPLETE ||
	       (state->frame == FRAME_NONE && subject->decoder->skims_anywhere &&
		!subject->program->relocations.has_tls_descriptors);
}

static void skim_ahead(struct walk *walk, struct path *path)
{
	const struct subject *subject = &walk->subject;
	struct skim *skim = &walk->skim;

	skim->mark = state_mark(&path->state);
	skim->unframed = path->state.frame == FRAME_NONE;
	skim->unlinked = subject->program->image->type == ET_REL;
	skim->passes_branches = !skim->unlinked || subject->decoder->skims_anywhere;
	skim->passes_calls = skim->passes_branches && !skim->unframed && !walk->careful &&
			     walk->unframed_paths.count == 0;
	skim->passed_call = false;
	skim->branch_count = 0;
	skim->stack_change = 0;
	path->offset = subject->decoder->skim(skim, path->offset);
	if (skim->stack_change != 0) {
		path->state.sp = value_plus(path->state.sp, skim->stack_change);
		path->saved = NOT_SAVED;
	}
	if (skim->passed_call) {
		note_call(walk, path);
		walk->progress.assumed = true;
	}
	for (unsigned i = 0; i < skim->branch_count; i++) {
		if (!(walk->marks.items[skim->branches[i]] & skim->mark))
			queue(walk, path, skim->branches[i], false);
	}
}

static void run(struct walk *walk, struct path *path)
{
	const struct subject *subject = &walk->subject;

	note_state(walk, path);
	for (bool goes_on = true, moved_stack = false; goes_on;) {
		struct step step;

		/* Between the pushes of a frameless function the skim would stop at once. */
		if (!moved_stack && can_skim(walk, &path->state))
			skim_ahead(walk, path);
		if (path->offset >= subject->code.size) {
			run_off_the_end(walk, path);
			break;
		}
		if (!arrive(walk, path))
			break;

		const bool was_replaced = path->state.stack_replaced;
		const int32_t stack_before = path->state.sp.offset;
		step_take(subject, &path->state, path->offset, &step);
		moved_stack = path->state.sp.offset != stack_before &&
			      path->state.frame != FRAME_COMPLETE;
		if (was_replaced || step.instruction.effect_count != 0 ||
		    step.instruction.scrambled != 0 || step.kind == STEP_PLAIN ||
		    step.kind == STEP_SUBROUTINE) {
			path->saved = NOT_SAVED;
			note_state(walk, path);
		}
		goes_on = dispatch(walk, path, &step);
		path->offset = step.next;
	}
	flow_cover(walk, path->run_start, path->offset);
}

void flow_follow(struct walk *walk)
{
	while (!walk_is_over(walk) && walk->unframed_paths.count + walk->framed_paths.count != 0) {
		const struct pending_path pending =
			walk->unframed_paths.count != 0
				? walk->unframed_paths.items[--walk->unframed_paths.count]
				: walk->framed_paths.items[--walk->framed_paths.count];
		const struct state *state = &walk->states.items[pending.state];

		if (walk->marks.items[pending.offset] & state_mark(state))
			continue;
		if (pending.after_call && walk->careful &&
		    probe_doubts_return(walk, pending.offset, state))
			continue;
		walk->progress.assumed |= pending.after_call && !walk->careful;

		struct path path = { *state,        pending.offset,     pending.offset,
				     pending.state, pending.trace_step, pending.after_call };
		run(walk, &path);
	}
}
