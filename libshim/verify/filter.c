/*
 * The usual shape: paths without a frame lead from the entry to prologues, a body leaves the frame
 * register alone, and epilogues lead out. The short paths outside the body are followed and marked.
 * All other code is taken for the body, and its events must show that nothing else can get there.
 */
#include "verify/filter.h"

#include "base/sorted.h"
#include "verify/exempt.h"
#include "verify/hints.h"
#include "verify/lookahead.h"
#include "verify/rows.h"

/* The marks that are added to the scan's places. */
enum place {
	PLACE_ENTERING = PLACE_PREFIX << 1, /* reached in the state of the function's entry */
	PLACE_PROLOGUE = PLACE_PREFIX << 2, /* from there, begun or ended in another state */
	PLACE_LEAVING = PLACE_PREFIX << 3,  /* after an epilogue */
	PLACE_PADDING = PLACE_PREFIX << 4,  /* before one of those */
	PLACE_TARGET = PLACE_PREFIX << 5,   /* of a jump forward */
	PLACES_OUTSIDE_BODY = PLACE_ENTERING | PLACE_PROLOGUE | PLACE_LEAVING | PLACE_PADDING,
};

enum {
	/* Enough to see that a function has no frame, which is all that is read of it then. */
	FIRST_SCAN = 128,
	LATER_SCAN = 4096,
};

struct shape {
	struct walk *walk;
	const struct subject *subject;
	const struct scan *scan;
	struct state entry;
	bool has_frame;
	/* Every prologue leads to a jump or a call, and every indirect jump has the frame. */
	bool hints_prefer_body;
};

static bool scan_function(const struct shape *shape)
{
	const struct subject *subject = shape->subject;
	struct scan *scan = &shape->walk->scan;

	scan_start(scan, subject->decoder, &subject->program->relocations,
		   subject->function->address, subject->code);
	for (uint32_t amount = FIRST_SCAN; scan_more(scan, amount);
	     amount = scan->seen & EVENT_FRAME ? LATER_SCAN : scan->offset) {
		if ((scan->seen & (EVENT_OTHER | EVENT_INVALID | EVENT_UNUSUAL)) ||
		    (!shape->has_frame && (scan->seen & EVENTS_CALLING) &&
		     !(scan->seen & EVENT_FRAME)))
			return false;
	}
	return true;
}

/* The index of the first event at or after `offset`. */
static size_t event_from(const struct scan *scan, uint32_t offset)
{
	size_t low = 0;

	for (size_t count = scan->events.count + 1; count > 1; count -= count / 2)
		low += scan->events.items[low + count / 2 - 1].offset < offset ? count / 2 : 0;
	return low;
}

/* It stops where the marks are already, so no place is gone over twice. */
static void mark(const struct scan *scan, uint32_t start, uint32_t end, unsigned marks)
{
	uint8_t *const last = scan_place(scan, end);

	for (uint8_t *at = scan_place(scan, start); at < last && (*at & marks) != marks; at++)
		*at |= (uint8_t)marks;
}

/* A path outside the body starts there. Only one that comes before a prologue needs its state. */
static void queue(const struct shape *shape, uint64_t target, const struct state *state)
{
	if (subject_holds(shape->subject, target))
		ARRAY_PUSH(&shape->walk->after_jumps,
			   (struct path){ .offset = subject_offset(shape->subject, target),
					  .state = *state });
}

/* With only the record saved, an epilogue finds the caller's value or loses track of it. */
static bool end_prologue(struct shape *shape, const struct state *state, uint32_t end)
{
	const struct event *event = shape->scan->events.items + event_from(shape->scan, end);
	const struct event *last = shape->scan->events.items + shape->scan->events.count;

	while (event < last && !(event->kind & (EVENTS_OF_FLOW | EVENT_FRAME | EVENT_RESTORE)))
		event++;
	shape->hints_prefer_body &= event < last && (event->kind & EVENTS_OF_FLOW);
	shape->has_frame = true;
	return state->slot_count == 2;
}

/*
 * Constants are dropped, so that paths can meet. Then two pointers into the stack may seem apart
 * which the analysis knows to be the same, and it returns false if that could be so.
 */
static bool forget_constants(struct state *state)
{
	for (unsigned i = state->copy_count; i-- > 0;) {
		const struct value value = state->copies[i].content;

		if (value_is_stack(value) &&
		    (value.tag != VALUE_ENTRY_STACK || state->sp.tag != VALUE_ENTRY_STACK))
			return false;
		if (value.tag == VALUE_CONSTANT)
			state_forget(state, register_bit(state->copies[i].reg));
	}
	return true;
}

static bool replaces_stack(const struct decoder *decoder, const struct instruction *instruction)
{
	for (unsigned i = 0; i < instruction->effect_count; i++) {
		if (instruction->effects[i].reg == decoder->stack_register &&
		    instruction->effects[i].base != decoder->stack_register)
			return true;
	}
	return false;
}

static bool is_entry(const struct shape *shape, const struct state *state)
{
	return state_is_untouched(state) && memcmp(state, &shape->entry, sizeof(*state)) == 0;
}

/* Takes the analysis's own steps. Paths may meet only in the state of the entry. */
static bool follow_entering(struct shape *shape, uint32_t offset, struct state state)
{
	bool is_as_entered = is_entry(shape, &state);

	for (struct step step = { .goes_on = true };
	     step.goes_on && offset < shape->scan->code.size; offset = step.next) {
		const unsigned marks = is_as_entered ? PLACE_ENTERING : 0;

		if (*scan_place(shape->scan, offset) & PLACES_OUTSIDE_BODY)
			return *scan_place(shape->scan, offset) & marks;
		step_take(shape->subject, &state, offset, &step);
		if (step.kind == STEP_FAULT || step.kind == STEP_SUBROUTINE ||
		    replaces_stack(shape->scan->decoder, &step.instruction) ||
		    !forget_constants(&state))
			return false;
		is_as_entered = is_entry(shape, &state);
		mark(shape->scan, offset, step.next,
		     marks | (marks && is_as_entered ? 0 : PLACE_PROLOGUE));
		if (state.frame == FRAME_COMPLETE)
			return end_prologue(shape, &state, step.next);
		if (step.kind == STEP_JUMP)
			queue(shape, step.target, &state);
		else if (step.kind != STEP_PLAIN && !state_is_untouched(&state))
			return false;
	}
	return state.frame == FRAME_NONE;
}

/* The frame register may hold a value that was not followed, so the path must go straight out. */
static bool follow_leaving(const struct shape *shape, uint32_t offset, size_t index)
{
	const struct scan *scan = shape->scan;

	for (; index < scan->events.count; index++) {
		const struct event *event = &scan->events.items[index];

		if (*scan_place(scan, offset) & PLACE_LEAVING)
			return true;
		if (event->kind & (EVENTS_CALLING | EVENT_FRAME | EVENT_RESTORE))
			return false;
		if (event->kind & EVENT_STACK) {
			const struct instruction move =
				subject_decode(shape->subject, event->offset);

			if (replaces_stack(scan->decoder, &move))
				return false;
		}
		if (event->kind & (EVENT_BRANCH | EVENT_JUMP)) {
			if (event->target <= event->offset)
				return false;
			queue(shape, scan->address + event->target, &shape->entry);
		}
		mark(scan, offset, event_end(event), PLACE_LEAVING);
		if (event->kind & EVENTS_ENDING)
			return true;
		offset = event_end(event);
	}
	mark(scan, offset, (uint32_t)scan->code.size, PLACE_LEAVING);
	return true;
}

static uint32_t after_padding(const struct scan *scan, uint32_t offset)
{
	return offset +
	       (uint32_t)decoder_skip_padding(scan->decoder, bytes_from(scan->code, offset));
}

/*
 * The body must not run on into a target outside it. After a call, the analysis sees that it does
 * not if the target is on a path from the entry, because it follows those first.
 */
static bool is_cut_off(const struct scan *scan, uint32_t target)
{
	const unsigned before = target ? *scan_place(scan, target - 1) : PLACE_ENTERING;
	const size_t index = event_from(scan, target);
	const bool is_entering = *scan_place(scan, target) & (PLACE_ENTERING | PLACE_PROLOGUE);

	if ((before & PLACES_OUTSIDE_BODY) && !(before & PLACE_PROLOGUE))
		return true;
	if (index == 0)
		return false;

	const struct event *event = &scan->events.items[index - 1];
	if (event->kind & EVENT_RESTORE)
		return true;
	mark(scan, event_end(event), target, PLACE_PADDING);
	return (event->kind & (EVENTS_ENDING | (is_entering ? EVENTS_CALLING : 0))) &&
	       after_padding(scan, event_end(event)) >= target;
}

static bool mark_outside(struct shape *shape)
{
	const struct scan *scan = shape->scan;
	const struct paths *paths = &shape->walk->after_jumps;
	size_t next = 0;

	shape->walk->after_jumps.count = 0;
	shape->entry = subject_entry_state(shape->subject);
	if (!shape->has_frame && !follow_entering(shape, 0, shape->entry))
		return false;
	for (; next < paths->count; next++) {
		if (!scan_starts_instruction(scan, paths->items[next].offset) ||
		    !follow_entering(shape, paths->items[next].offset, paths->items[next].state))
			return false;
	}
	for (size_t i = 0; i < scan->events.count; i++) {
		const struct event *event = &scan->events.items[i];

		if ((event->kind & EVENT_RESTORE) &&
		    !follow_leaving(shape, event_end(event), i + 1))
			return false;
	}
	for (; next < paths->count; next++) {
		const uint32_t target = paths->items[next].offset;

		if (!scan_starts_instruction(scan, target) ||
		    !follow_leaving(shape, target, event_from(scan, target)))
			return false;
	}
	for (size_t i = 0; i < paths->count; i++) {
		if (!is_cut_off(scan, paths->items[i].offset))
			return false;
	}
	return true;
}

/* For a jump out of the function, or a call or a load of data inside it. */
static bool has_plain_target(const struct shape *shape, const struct event *event, bool in_body)
{
	const struct subject *subject = shape->subject;
	const uint64_t from = subject->function->address + event->offset;
	const uint64_t to = subject->function->address + event->target;
	const bool in_frame = in_body && shape->has_frame;
	struct instruction moved;

	if (subject_holds(subject, to))
		return event->target == 0 && !(event->kind & EVENT_LITERAL);
	if ((event->kind & EVENT_JUMP) && program_veneer(subject->program, from, to, &moved))
		return false;
	return !subject_makes_side_entry(subject, to, in_frame) &&
	       !(in_frame && subject_is_tail_call(subject, to));
}

/*
 * Whether every jump in the body leads to an instruction of the body, and every other target is
 * plain. Kinds of event come at random, so the usual ones pass with no branch on their kind.
 */
static bool check_events(struct shape *shape)
{
	const struct scan *scan = shape->scan;
	const uint8_t *const places = scan->places.items;
	const unsigned shift = scan_place_shift(scan);
	const uint64_t size = scan->code.size;
	const struct event *const end = scan->events.items + scan->events.count;
	unsigned wrong_places = 0;
	unsigned all_targets = 0;
	unsigned body_kinds = 0;
	unsigned other_kinds = 0;

	for (const struct event *event = scan->events.items; event < end; event++) {
		const unsigned kind = event->kind;
		const unsigned in_body =
			-(unsigned)!(places[event->offset >> shift] & PLACES_OUTSIDE_BODY);
		const unsigned inside = -(unsigned)(event->target < size);
		const unsigned jumps =
			-(unsigned)((kind & in_body & inside & (EVENT_BRANCH | EVENT_JUMP)) != 0);
		const unsigned target = (unsigned)event->target & jumps;

		body_kinds |= kind & in_body;
		other_kinds |= kind & ~in_body;
		all_targets |= target;
		wrong_places |= (places[target >> shift] ^ PLACE_START) & jumps;
		if ((kind & ((EVENT_BRANCH | EVENT_JUMP) ^ (inside & EVENTS_DIRECT))) &&
		    !has_plain_target(shape, event, in_body))
			return false;
	}
	shape->hints_prefer_body &= !(other_kinds & EVENT_INDIRECT_JUMP);
	return decoder_is_aligned(scan->decoder, all_targets) &&
	       !(wrong_places & (PLACE_START | PLACES_OUTSIDE_BODY)) &&
	       !(shape->has_frame && (body_kinds & (EVENT_RETURN | EVENT_FRAME | EVENT_SAVE)));
}

/* Whether hints.c would give the state of the body to code that no path reaches. */
static bool is_hinted_as_body(const struct shape *shape, uint32_t offset)
{
	struct walk *walk = shape->walk;
	struct state state;

	if (rows_state(shape->subject, &walk->rows, offset, &state))
		return shape->has_frame ? state.frame == FRAME_COMPLETE
					: state_is_untouched(&state);
	if (!shape->has_frame)
		return true;
	/* Few functions get here, so they alone pay for it. */
	if (walk->visits.bytes.count == 0)
		lookahead_reset(walk);
	return shape->hints_prefer_body && !hints_is_frameless_function(walk, offset) &&
	       walk->lookahead_steps != 0;
}

/* The analysis goes on in order of address, so it reaches these before it needs a hint there. */
static void mark_forward_targets(const struct scan *scan)
{
	for (size_t i = 0; i < scan->events.count; i++) {
		const struct event *event = &scan->events.items[i];

		if ((event->kind & (EVENT_BRANCH | EVENT_JUMP)) && event->target > event->offset &&
		    event->target < scan->code.size)
			*scan_place(scan, event->target) |= PLACE_TARGET;
	}
}

static bool grows_stack(const struct shape *shape, const struct event *event)
{
	const struct instruction instruction = subject_decode(shape->subject, event->offset);

	return instruction_grows_stack(shape->scan->decoder, &instruction);
}

/* Code after a jump or a return may be reached by no path, so it must pass for the body alone. */
static bool check_unreached(const struct shape *shape)
{
	const struct scan *scan = shape->scan;
	const struct function *function = shape->subject->function;
	/* Then only code that starts by making room on the stack can get another state. */
	const bool is_usual =
		shape->has_frame && shape->hints_prefer_body && (function->flags & FUNCTION_SIZED);
	uint32_t start = 0;

	/* Only an unwind row could give a frame to a part of a leaf. */
	if (!shape->has_frame && !(function->flags & FUNCTION_MID_FRAME) &&
	    (!function->fde || unwind_is_blank(function->fde)))
		return true;
	if (!function->fde)
		mark_forward_targets(scan);
	for (size_t i = 0; i + is_usual < scan->events.count; i++) {
		const struct event *event = &scan->events.items[i];
		const unsigned next_kind = is_usual ? event[1].kind : EVENT_STACK;

		/* One branch for both tests, since each alone is hard to predict. */
		if ((event->kind & EVENTS_ENDING) * (next_kind & EVENT_STACK) == 0)
			continue;
		start = after_padding(scan, event_end(event) > start ? event_end(event) : start);
		if (start == scan->code.size ||
		    (*scan_place(scan, start) & (PLACES_OUTSIDE_BODY | PLACE_TARGET)))
			continue;
		if ((!is_usual || grows_stack(shape, &event[1])) &&
		    !is_hinted_as_body(shape, start))
			return false;
	}
	return true;
}

static bool holds_data(const struct program *program, const struct function *function)
{
	return COUNT_BELOW(&program->list.data, function->address) !=
	       COUNT_BELOW(&program->list.data, function_end(function));
}

/* A cold part does not start as calls leave it, so its unwind rows must give it a frame. */
static bool has_known_start(struct shape *shape)
{
	const struct subject *subject = shape->subject;

	if (rows_start_at_entry(subject, &shape->walk->rows))
		return true;

	const uint32_t first = (uint32_t)decoder_skip_padding(subject->decoder, subject->code);
	if (!subject->function->fde)
		return first == 0;
	shape->has_frame = true;
	shape->hints_prefer_body = false;
	return first < subject->code.size && is_hinted_as_body(shape, first);
}

enum verdict filter_function(struct walk *walk, const struct program *program,
			     const struct function *function)
{
	const unsigned leaf_kinds = EVENT_BRANCH | EVENTS_ENDING | EVENT_LITERAL;
	struct shape shape = { .walk = walk,
			       .subject = &walk->subject,
			       .scan = &walk->scan,
			       .hints_prefer_body = true };

	walk->subject = subject_of(program, function);
	walk->visits.bytes.count = 0;
	if (exempt_by_kind(program, function) != REASON_NONE || holds_data(program, function) ||
	    (function->flags & FUNCTION_RUNS_ON) ||
	    (function->fde && !(function->flags & FUNCTION_SIZED)) ||
	    !decoder_is_aligned(program->decoder, function->address))
		return VERDICT_UNKNOWN;
	if (!has_known_start(&shape) || !scan_function(&shape))
		return VERDICT_UNKNOWN;

	/* All of a leaf counts as its body, which runs in the state of the entry. */
	const bool is_leaf = !shape.has_frame && !(walk->scan.seen & ~leaf_kinds);
	if (!is_leaf && !(mark_outside(&shape) && shape.has_frame))
		return VERDICT_UNKNOWN;
	if (!check_events(&shape) || !check_unreached(&shape))
		return VERDICT_UNKNOWN;
	return is_leaf ? VERDICT_LEAF : VERDICT_FRAMED;
}
