#include "verify/first_fault.h"

#include "decode/scan.h"
#include "verify/unwound.h"

enum {
	SCAN_AMOUNT = 48
};

/* Every instruction counts, since the new value may be a copy of the stack pointer. */
static bool spoils_frame_register(const struct subject *subject, struct state *state, uint32_t last)
{
	struct state exact = subject_entry_state(subject);
	struct step step = { .next = 0 };

	while (step.next <= last) {
		step_take(subject, &exact, step.next, &step);
		if (step.kind != STEP_PLAIN && step.kind != STEP_JUMP)
			return false;
	}
	if (!state_is_suspect(&exact) || exact.stack_replaced)
		return false;
	*state = exact;
	return true;
}

static bool is_in_doubt(const struct subject *subject, const struct scan *scan)
{
	return scan->code.data != subject->code.data || !subject->function->fde ||
	       (subject->function->flags & FUNCTION_MID_FRAME) ||
	       subject->program->relocations.has_tls_descriptors || unwound_may_have_frame(subject);
}

static const struct event *event_at(struct walk *walk, size_t index)
{
	while (index == walk->scan.events.count) {
		if (!scan_more(&walk->scan, walk->subject.program, SCAN_AMOUNT))
			return NULL;
	}
	return &walk->scan.events.items[index];
}

/* The path as far as it has come. It only goes forward, so it meets no instruction twice. */
struct track {
	struct state state;
	uint64_t from;   /* events before it are passed over */
	uint64_t branch; /* the target of its last branch, which is followed after a return */
};

static bool go_forward(struct track *track, const struct event *event, uint64_t target)
{
	if (target <= event->offset)
		return false;
	track->from = target;
	return true;
}

/* Returns false at an event that ends the search. */
static bool pass(const struct subject *subject, struct track *track, const struct event *event)
{
	const bool is_inside = event->target < subject->code.size;

	switch (event->kind) {
	case EVENT_STACK:
		/* By how much it moves does not matter to either fault. */
		state_lose_stack(&track->state);
		return true;
	case EVENT_BRANCH:
		track->branch = event->target;
		return is_inside;
	case EVENT_JUMP:
		return is_inside && go_forward(track, event, event->target);
	case EVENT_RETURN:
		return !state_is_suspect(&track->state) && go_forward(track, event, track->branch);
	case EVENT_OTHER:
		return !state_is_suspect(&track->state) && track->from == 0 &&
		       spoils_frame_register(subject, &track->state, event->offset);
	default:
		return false;
	}
}

struct fault first_fault_find(struct walk *walk, struct state *state)
{
	const struct subject *subject = &walk->subject;
	struct step step = { .fault.reason = REASON_NONE };
	const struct event *event = NULL;

	if (is_in_doubt(subject, &walk->scan) || !unwound_starts_at_entry(subject, &walk->rows))
		return step.fault;

	struct track track = { .state = subject_entry_state(subject) };
	for (size_t index = 0; (event = event_at(walk, index)); index++) {
		if (event->offset < track.from)
			continue;
		if (!(*scan_place(&walk->scan, track.from) & PLACE_START))
			return step.fault;
		if (!pass(subject, &track, event))
			break;
	}
	if (event && ((event->kind & EVENTS_CALLING) || state_is_suspect(&track.state)))
		step_take(subject, &track.state, event->offset, &step);
	*state = track.state;
	return step.fault;
}
