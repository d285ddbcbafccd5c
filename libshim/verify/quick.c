#include "verify/quick.h"

#include "decode/scan.h"
#include "verify/unwound.h"

/* What is known of each place in the function, besides PLACE_START. */
enum place {
	PLACE_ENTERING = PLACE_START << 1, /* on a path from the entry, before any prologue */
	PLACE_PROLOGUE = PLACE_START << 2,
	PLACE_LEAVING = PLACE_START << 3, /* on a path from an epilogue */
	PLACE_PADDING = PLACE_START << 4,
	PLACE_TARGET = PLACE_START << 5, /* of a jump forward */
	PLACES_OUTSIDE_BODY = PLACE_ENTERING | PLACE_PROLOGUE | PLACE_LEAVING | PLACE_PADDING,
};

enum {
	/* Enough to see that a function has no frame, which is all that is read of it then. */
	FIRST_SCAN = 32,
	LATER_SCAN = 4096,
	/* How often each byte may be gone over, which keeps this linear. */
	MOST_PASSES = 4,
};

struct shape {
	struct walk *walk;
	const struct subject *subject;
	const struct scan *scan;
	const struct event *events;
	size_t count;
	int64_t budget;
	bool has_body;
	bool has_straight_body;  /* it goes from a prologue to an epilogue with no jump or call */
	bool may_switch_outside; /* a jump without the frame may lead to a case, not a function */
};

static bool scan_function(struct walk *walk, bool starts_in_frame)
{
	const struct subject *subject = &walk->subject;
	struct scan *scan = &walk->scan;

	scan_start(scan, subject->decoder, &subject->program->relocations,
		   subject->function->address, subject->code);
	for (uint32_t amount = FIRST_SCAN; scan_more(scan, amount);
	     amount = scan->seen & EVENT_FRAME ? LATER_SCAN : scan->offset) {
		if ((scan->seen & (EVENT_OTHER | EVENT_INVALID)) ||
		    (!starts_in_frame && (scan->seen & EVENTS_CALLING) &&
		     !(scan->seen & EVENT_FRAME)))
			return false;
	}
	return true;
}

/* The index of the first event at or after `offset`. */
static size_t event_from(const struct shape *shape, uint32_t offset)
{
	size_t low = 0;

	for (size_t count = shape->count + 1; count > 1; count -= count / 2)
		low += shape->events[low + count / 2 - 1].offset < offset ? count / 2 : 0;
	return low;
}

static bool mark(struct shape *shape, uint32_t start, uint32_t end, enum place place)
{
	uint8_t *const last = scan_place(shape->scan, end);

	for (uint8_t *at = scan_place(shape->scan, start); at < last; at++)
		*at |= (uint8_t)place;
	shape->budget -= end - start;
	return shape->budget >= 0;
}

static bool is_inside(const struct shape *shape, const struct event *event)
{
	return event->target < shape->scan->code.size;
}

static bool leaves_plainly(const struct shape *shape, const struct event *event, bool mid_frame)
{
	const struct subject *subject = shape->subject;
	const uint64_t start = subject->function->address;
	struct instruction moved;

	if ((event->kind & EVENT_JUMP) &&
	    program_veneer(subject->program, start + event->offset, start + event->target, &moved))
		return false;
	return !exits_is_side_entry(subject, start + event->target, mid_frame);
}

static bool follow_prologue(struct shape *shape, uint32_t start, uint32_t end)
{
	struct state state = subject_entry_state(shape->subject);
	struct step step = { .next = start };

	while (state.frame != FRAME_COMPLETE) {
		if (step.next >= end)
			return false;
		step_take(shape->subject, &state, step.next, &step);
		if (step.kind != STEP_PLAIN)
			return false;
	}
	shape->has_body = true;
	return mark(shape, start, step.next, PLACE_PROLOGUE);
}

/* Returns where the path goes on after a call that needs no frame, or 0 after any other. */
static uint32_t pass_helper_call(const struct shape *shape, const struct event *call)
{
	struct state state = subject_entry_state(shape->subject);
	const unsigned link = shape->subject->decoder->link_register;
	struct step step;

	step_take(shape->subject, &state, call->offset, &step);
	return step.kind == STEP_PLAIN && state_is_untouched(&state) &&
			       (link == REGISTER_NONE ||
				state_get(&state, shape->subject->decoder, link).tag ==
					VALUE_RETURN_ADDRESS)
		       ? step.next
		       : 0;
}

static bool take_jump(struct shape *shape, const struct event *event)
{
	shape->may_switch_outside |= (event->kind & EVENT_INDIRECT_JUMP) != 0;
	if (!(event->kind & (EVENT_BRANCH | EVENT_JUMP)))
		return true;
	if (!is_inside(shape, event))
		return leaves_plainly(shape, event, false);
	ARRAY_PUSH(&shape->walk->offsets, (uint32_t)event->target);
	return *scan_place(shape->scan, event->target) & PLACE_START;
}

/* Moves `index` past it, and adds the kinds of the events before it. NULL if there is none. */
static const struct event *next_flow_event(const struct shape *shape, size_t *index,
					   unsigned *kinds)
{
	for (; *index < shape->count && !(shape->events[*index].kind & EVENTS_OF_FLOW); ++*index)
		*kinds |= shape->events[*index].kind;
	return *index < shape->count ? &shape->events[(*index)++] : NULL;
}

/* Follows one path without a frame, from one jump to the next, and queues its branches. */
static bool follow_outside(struct shape *shape, uint32_t offset, size_t index, enum place place)
{
	const uint32_t size = (uint32_t)shape->scan->code.size;

	while (offset < size && !(*scan_place(shape->scan, offset) & place)) {
		unsigned kinds = 0;
		const struct event *event = next_flow_event(shape, &index, &kinds);

		if (place == PLACE_ENTERING && (kinds & EVENT_STACK)) {
			shape->has_straight_body |= (kinds & EVENT_RESTORE) != 0;
			return follow_prologue(shape, offset, event ? event->offset : size);
		}
		if ((kinds & (EVENT_FRAME | EVENT_RESTORE)) ||
		    !mark(shape, offset, event ? event_end(event) : size, place))
			return false;
		if (!event)
			break;
		if (!take_jump(shape, event))
			return false;
		if (event->kind & EVENTS_ENDING)
			return true;
		offset = event_end(event);
		if ((event->kind & EVENTS_CALLING) &&
		    (place == PLACE_LEAVING || pass_helper_call(shape, event) != offset))
			return false;
	}
	return true;
}

/* `offsets` keeps the targets of all jumps outside the body. These are the new ones. */
static bool follow_all_outside(struct shape *shape, uint32_t offset, size_t index, enum place place)
{
	size_t next = shape->walk->offsets.count;

	while (follow_outside(shape, offset, index, place)) {
		if (next == shape->walk->offsets.count)
			return true;
		offset = shape->walk->offsets.items[next++];
		index = event_from(shape, offset);
	}
	return false;
}

static uint32_t after_padding(const struct shape *shape, uint32_t offset)
{
	return offset + (uint32_t)decoder_skip_padding(shape->subject->decoder,
						       bytes_from(shape->scan->code, offset));
}

/* The body must not run on into code that is reached without a frame. Calls may not return. */
static bool is_cut_off(struct shape *shape, uint32_t offset)
{
	if (offset == 0 ||
	    (*scan_place(shape->scan, offset - 1) & (PLACE_ENTERING | PLACE_LEAVING)))
		return true;

	const size_t index = event_from(shape, offset);
	if (index == 0)
		return false;

	const struct event *before = &shape->events[index - 1];
	if (before->kind & EVENT_RESTORE)
		return true;
	return (before->kind & (EVENTS_ENDING | EVENTS_CALLING)) &&
	       after_padding(shape, event_end(before)) >= offset &&
	       mark(shape, event_end(before), offset, PLACE_PADDING);
}

static bool follow_epilogues(struct shape *shape)
{
	for (size_t i = 0; i < shape->count; i++) {
		const struct event *event = &shape->events[i];

		if ((event->kind & EVENT_RESTORE) &&
		    !follow_all_outside(shape, event_end(event), i + 1, PLACE_LEAVING))
			return false;
	}
	for (size_t i = 0; i < shape->walk->offsets.count; i++) {
		if (!is_cut_off(shape, shape->walk->offsets.items[i]))
			return false;
	}
	return true;
}

/* A call to a label in the function is a subroutine, and a literal there is data. */
static bool has_plain_target(const struct shape *shape, const struct event *event, bool mid_frame)
{
	return is_inside(shape, event) ? event->target == 0 && !(event->kind & EVENT_LITERAL)
				       : leaves_plainly(shape, event, mid_frame);
}

/*
 * Whether every jump in the body leads to an instruction of the body, or plainly out. Gives the
 * kinds of its events. These come at random, so the usual ones pass with no branch on their kind.
 */
static bool stays_in_body(const struct shape *shape, bool mid_frame, unsigned *kinds)
{
	const uint8_t *const places = shape->scan->places.items;
	const unsigned shift = scan_place_shift(shape->scan);
	const uint64_t size = shape->scan->code.size;
	unsigned wrong_places = 0;
	unsigned seen = 0;

	for (const struct event *event = shape->events; event < shape->events + shape->count;
	     event++) {
		const unsigned in_body =
			-(unsigned)!(places[event->offset >> shift] & PLACES_OUTSIDE_BODY);
		const unsigned kind = event->kind & in_body;
		const unsigned inside = -(unsigned)(event->target < size);
		const unsigned jumps_inside =
			-(unsigned)((kind & inside & (EVENT_BRANCH | EVENT_JUMP)) != 0);

		seen |= kind;
		wrong_places |=
			(places[(event->target & inside) >> shift] ^ PLACE_START) & jumps_inside;
		if ((kind & ((EVENT_BRANCH | EVENT_JUMP) ^ (inside & EVENTS_DIRECT))) &&
		    !has_plain_target(shape, event, mid_frame))
			return false;
	}
	*kinds = seen;
	return !(wrong_places & (PLACE_START | PLACES_OUTSIDE_BODY));
}

/* Whether the unwind rows give a frame to all code that no direct jump reaches. */
static bool has_framed_rest(const struct shape *shape)
{
	for (size_t i = 0; i < shape->count; i++) {
		const struct event *event = &shape->events[i];

		/* A jump back may be a loop with which such a case starts. */
		if ((event->kind & EVENTS_DIRECT) && is_inside(shape, event) &&
		    event->target > event->offset)
			*scan_place(shape->scan, event->target) |= PLACE_TARGET;
	}
	for (size_t i = 0; i < shape->count; i++) {
		const struct event *event = &shape->events[i];
		const uint32_t next = event->kind & EVENTS_ENDING
					      ? after_padding(shape, event_end(event))
					      : UINT32_MAX;
		struct state state;

		if (next < shape->scan->code.size &&
		    !(*scan_place(shape->scan, next) & (PLACES_OUTSIDE_BODY | PLACE_TARGET)) &&
		    !(unwound_state(shape->subject, &shape->walk->rows, next, &state) &&
		      state.frame == FRAME_COMPLETE))
			return false;
	}
	return true;
}

static bool has_plain_body(const struct shape *shape)
{
	unsigned kinds = 0;

	if (!stays_in_body(shape, true, &kinds) || (kinds & (EVENT_RETURN | EVENT_FRAME)))
		return false;
	/* Unreached code may be a second entry, or a switch's case that runs without the frame. */
	if (shape->has_straight_body ||
	    (shape->may_switch_outside && !(kinds & EVENT_INDIRECT_JUMP)))
		return has_framed_rest(shape);
	return true;
}

static enum verdict verdict_of_scan(struct walk *walk, struct shape shape)
{
	unsigned kinds = walk->scan.seen;

	shape.walk = walk;
	shape.subject = &walk->subject;
	shape.scan = &walk->scan;
	shape.events = walk->scan.events.items;
	shape.count = walk->scan.events.count;
	shape.budget = MOST_PASSES * (int64_t)walk->subject.code.size;
	walk->offsets.count = 0;
	/* With no call and no write of the frame register, only where it jumps can matter. */
	if (!shape.has_body && !(kinds & (EVENTS_CALLING | EVENT_FRAME | EVENT_RESTORE)))
		return stays_in_body(&shape, kinds & EVENT_STACK, &kinds) ? VERDICT_LEAF
									  : VERDICT_UNKNOWN;
	if (shape.has_body ? !follow_epilogues(&shape) ||
				     (*scan_place(shape.scan, 0) & PLACES_OUTSIDE_BODY)
			   : !follow_all_outside(&shape, 0, 0, PLACE_ENTERING) || !shape.has_body ||
				     !follow_epilogues(&shape))
		return VERDICT_UNKNOWN;
	return has_plain_body(&shape) ? VERDICT_FRAMED : VERDICT_UNKNOWN;
}

enum verdict quick_verdict(struct walk *walk)
{
	const struct subject *subject = &walk->subject;
	const uint32_t flags = subject->function->flags;
	struct state first = { .frame = FRAME_NONE };

	/* Code with no name that nothing calls is tried as a function, as hints.c would. */
	if ((flags & FUNCTION_RUNS_ON) ||
	    ((subject->function->name || (flags & FUNCTION_SIZED)) &&
	     !unwound_starts_at_entry(subject, &walk->rows) &&
	     !(unwound_state(subject, &walk->rows,
			     (uint32_t)subject->decoder->padding(subject->code), &first) &&
	       first.frame == FRAME_COMPLETE)) ||
	    !scan_function(walk, first.frame == FRAME_COMPLETE))
		return VERDICT_UNKNOWN;
	return verdict_of_scan(walk, (struct shape){ .has_body = first.frame == FRAME_COMPLETE });
}
