#include "discover/sweep.h"

#include <stdlib.h>

enum {
	WINDOW = 1024,
	USUAL_SCAN = 64 * WINDOW,
	LARGEST_SCAN = 4 * USUAL_SCAN,
	EVENTS_AHEAD = 16, /* enough for a prologue */
	FUNCTION_ALIGNMENT = 16,
	LONGEST_RETPOLINE = 32,
	/* clang's -fsanitize=function puts this and a hash of the type before each function. */
	TYPE_SIGNATURE_SIZE = 8,
};

#define TYPE_SIGNATURE "\xfe\xca\x05\xc1"

/* A function as far as it has been read. */
struct extent {
	uint64_t limit;
	uint64_t possible_end;
	uint64_t furthest_target;
	uint64_t pool_start, pool_end; /* the constants ahead that loads have named so far */
	size_t believed_calls;
	bool has_switch;
	unsigned kinds;
};

static size_t filler_length(const struct decoder *decoder, struct bytes code)
{
	if (bytes_start_with(code, TYPE_SIGNATURE) && code.size >= TYPE_SIGNATURE_SIZE)
		return TYPE_SIGNATURE_SIZE;
	return code.data[0] == 0 && decoder->alignment == 1 ? 1 : decoder->padding(code);
}

uint64_t sweep_skip_filler(const struct program *program, uint64_t start, uint64_t limit)
{
	start += -start & (program->decoder->alignment - 1U);
	if (start >= limit)
		return limit;

	struct bytes code = bytes_slice(code_map_bytes(&program->code, start), 0, limit - start);
	for (size_t length; code.size != 0 && (length = filler_length(program->decoder, code)) != 0;
	     start += length) {
		/* Fillers of one byte come in runs. */
		const bool is_byte = length == 1;

		while (is_byte && length < code.size && code.data[length] == code.data[0])
			length++;
		code = bytes_from(code, length);
	}
	return start;
}

static void restart(struct sweeper *sweeper, uint64_t address)
{
	scan_start(&sweeper->scan, sweeper->program->decoder, &sweeper->program->relocations,
		   address,
		   bytes_slice(code_map_bytes(&sweeper->program->code, address), 0,
			       sweeper->end_of_code - address));
	sweeper->next_event = 0;
}

/* Goes on at `address`, with the events that are already there if it starts an instruction. */
static void seek(struct sweeper *sweeper, uint64_t address)
{
	struct scan *scan = &sweeper->scan;
	const uint64_t offset = address - scan->address;

	if (offset < scan->offset && (*scan_place(scan, offset) & PLACE_START) &&
	    scan->address + scan->code.size == sweeper->end_of_code) {
		while (sweeper->next_event != 0 &&
		       scan->events.items[sweeper->next_event - 1].offset >= offset)
			sweeper->next_event--;
		while (sweeper->next_event < scan->events.count &&
		       scan->events.items[sweeper->next_event].offset < offset)
			sweeper->next_event++;
		return;
	}
	restart(sweeper, address);
}

static void read_ahead(struct sweeper *sweeper)
{
	struct scan *scan = &sweeper->scan;

	/* Only a little past the limit, or each function in a run without events reads it all. */
	while (scan->events.count - sweeper->next_event < EVENTS_AHEAD &&
	       scan->offset < scan->code.size &&
	       scan->address + scan->offset < sweeper->limit + WINDOW) {
		if (scan->offset > LARGEST_SCAN && sweeper->next_event != 0)
			restart(sweeper,
				scan->address +
					event_end(&scan->events.items[sweeper->next_event - 1]));
		scan_more(scan, scan->offset < WINDOW ? scan->offset + WINDOW / 8 : WINDOW);
	}
}

/* The next event, which stays the next; NULL if there is none up to the limit or soon after. */
static inline const struct event *peek(struct sweeper *sweeper)
{
	const struct scan *scan = &sweeper->scan;

	if (scan->events.count - sweeper->next_event < EVENTS_AHEAD)
		read_ahead(sweeper);
	return sweeper->next_event < scan->events.count ? &scan->events.items[sweeper->next_event]
							: NULL;
}

static void note_literal(struct extent *extent, uint64_t here, uint64_t start, unsigned size)
{
	if (start <= here || start >= extent->limit)
		return;
	if (extent->pool_end <= here || start < extent->pool_start)
		extent->pool_start = start;
	if (start + size > extent->pool_end)
		extent->pool_end = start + size;
}

/* After a call to the next instruction, which is a way to find the code's own address. */
static bool takes_return_address(const struct program *program, uint64_t address)
{
	const struct decoder *decoder = program->decoder;
	const struct instruction next = program_decode(program, address);

	if (next.effect_count == 0)
		return false;
	return decoder->link_register == REGISTER_NONE
		       ? next.effects[0].kind == EFFECT_LOAD &&
				 next.effects[0].base == decoder->stack_register
		       : next.effects[0].base == decoder->link_register;
}

/* Returns whether the event is believable. */
static bool note_event(struct sweeper *sweeper, struct extent *extent, const struct event *event)
{
	const struct program *program = sweeper->program;
	const uint64_t here = sweeper->scan.address + event->offset;
	const uint64_t target = sweeper->scan.address + event->target;
	bool jumps = event->kind & (EVENT_BRANCH | EVENT_JUMP);

	extent->kinds |= event->kind;
	if (event->kind & (EVENT_INVALID | EVENT_UNUSUAL))
		return false;
	if (event->kind & EVENT_LITERAL)
		note_literal(extent, here, target, program_decode(program, here).literal_size);
	if (event->kind & EVENT_INDIRECT_JUMP)
		extent->has_switch |= !program_decode(program, here).through_slot;
	if (event->kind & EVENT_CALL) {
		jumps = (target == here + event->length && takes_return_address(program, target)) ||
			(target - here < LONGEST_RETPOLINE &&
			 program->decoder->convention(sweeper->scan.code, event->offset) ==
				 CALL_RETPOLINE);
		if (!jumps)
			ARRAY_PUSH(&sweeper->calls, target);
	}
	if (jumps && target < extent->limit && target > extent->furthest_target)
		extent->furthest_target = target;
	return !(event->kind & (EVENT_BRANCH | EVENT_JUMP | EVENT_CALL)) ||
	       event->target < sweeper->scan.code.size ||
	       program_is_believable_target(program, target);
}

/* Blocks of a function neither follow a filler of traps, nor start by making room on the stack. */
static bool may_be_block(struct sweeper *sweeper, uint64_t end, uint64_t next)
{
	const struct program *program = sweeper->program;

	if (next != end && next % FUNCTION_ALIGNMENT == 0 &&
	    program_decode(program, next - program->decoder->alignment).flow == FLOW_TRAP)
		return false;

	const struct event *first = peek(sweeper);
	for (; first && first->kind == EVENT_SAVE; first = peek(sweeper))
		sweeper->next_event++;
	if (!first || (first->kind & ~EVENT_SAVE) != EVENT_STACK)
		return true;

	const struct instruction instruction =
		program_decode(program, sweeper->scan.address + first->offset);
	return !instruction_grows_stack(program->decoder, &instruction);
}

/* Whether the code sets up a frame before it does anything else. */
static bool has_prologue_ahead(const struct sweeper *sweeper)
{
	const struct scan *scan = &sweeper->scan;
	bool moves_stack = false;

	for (size_t i = sweeper->next_event; i < scan->events.count; i++) {
		const unsigned kind = scan->events.items[i].kind & ~(unsigned)EVENT_SAVE;

		if (kind == 0)
			continue;
		/* The second is a call to one of RISC-V's helpers that save registers. */
		if (kind != EVENT_STACK && kind != (EVENT_CALL | EVENT_OTHER))
			return kind == EVENT_FRAME && moves_stack;
		moves_stack = true;
	}
	return false;
}

/* lld and mold fill the space between x86 functions with traps, which compilers never do inside. */
static bool has_trap_filler_ahead(const struct sweeper *sweeper, uint64_t end)
{
	const struct scan *scan = &sweeper->scan;
	const size_t length = -end % FUNCTION_ALIGNMENT;

	for (size_t i = sweeper->next_event; i < scan->events.count; i++) {
		const struct event *trap = &scan->events.items[i];
		const size_t count = i - sweeper->next_event + 1;

		if (trap->kind != EVENT_TRAP || scan->address + event_end(trap) != end + count)
			break;
		if (count >= length)
			return length >= 2;
	}
	return false;
}

/* After an instruction that may be the last. Returns whether it is. */
static bool ends_at(struct sweeper *sweeper, struct extent *extent, uint64_t end, bool is_call)
{
	extent->possible_end = end;
	extent->believed_calls = sweeper->calls.count;
	/* A jump there proves nothing: it may lead to an empty dead block, which comes last. */
	if ((extent->kinds & EVENT_FRAME) && has_prologue_ahead(sweeper))
		return true;

	const struct bytes rest = bytes_from(sweeper->scan.code, end - sweeper->scan.address);
	if (has_trap_filler_ahead(sweeper, end) || bytes_start_with(rest, TYPE_SIGNATURE))
		return true;
	/* Most calls return. */
	if (is_call && rest.data && end < extent->limit && extent->pool_end <= end &&
	    filler_length(sweeper->program->decoder, rest) == 0)
		return false;
	/* Most jumps are inside the function, and the code just goes on. */
	if (extent->furthest_target >= end && extent->pool_end <= end)
		return false;

	uint64_t next = sweep_skip_filler(sweeper->program, end, extent->limit);
	if (next >= extent->pool_start && next < extent->pool_end)
		extent->possible_end = next =
			extent->pool_end < extent->limit ? extent->pool_end : extent->limit;
	if (next >= extent->limit)
		return true;
	/* Alone, a zero byte may also start an instruction. */
	if (extent->has_switch && next == end + 1 && next % FUNCTION_ALIGNMENT != 0)
		return false;
	if (is_call && next == end)
		return false;
	seek(sweeper, next);
	return extent->furthest_target < end &&
	       !((is_call || extent->has_switch) && may_be_block(sweeper, end, next));
}

struct sweep sweep_function(struct sweeper *sweeper, uint64_t start, uint64_t limit,
			    uint64_t end_of_code)
{
	struct extent extent = { .limit = limit,
				 .possible_end = start,
				 .believed_calls = sweeper->calls.count };

	sweeper->limit = limit;
	sweeper->end_of_code = end_of_code;
	/* What lies behind is dropped now and then, so that the memory stays small. */
	(sweeper->scan.offset > USUAL_SCAN ? restart : seek)(sweeper, start);
	for (const struct event *event;
	     (event = peek(sweeper)) && sweeper->scan.address + event->offset < limit;) {
		const uint64_t here = sweeper->scan.address + event->offset;

		sweeper->next_event++;
		if (here >= extent.pool_start && here < extent.pool_end)
			continue;
		if (here + event->length > limit || !note_event(sweeper, &extent, event)) {
			/* An unreachable block may end with nothing, before the filler. */
			if (here > start &&
			    sweep_skip_filler(sweeper->program, here, limit) == limit)
				return (struct sweep){ here, true, false, extent.kinds };

			const bool is_code = extent.possible_end > start;
			sweeper->calls.count = extent.believed_calls;
			return (struct sweep){ is_code ? extent.possible_end : here, is_code, false,
					       extent.kinds };
		}
		/* A function whose body cannot be reached is only a prologue. */
		if ((event->kind & EVENT_FRAME) && extent.possible_end == start &&
		    has_prologue_ahead(sweeper))
			return (struct sweep){ here + event->length, true, false, extent.kinds };
		if ((event->kind & (EVENTS_ENDING | EVENTS_CALLING)) &&
		    ends_at(sweeper, &extent, here + event->length, event->kind & EVENTS_CALLING))
			return (struct sweep){ extent.possible_end, true, false, extent.kinds };
	}

	const bool runs_on =
		extent.possible_end == start ||
		sweep_skip_filler(sweeper->program, extent.possible_end, limit) < limit;
	return (struct sweep){ limit, true, runs_on, extent.kinds };
}

void sweeper_clear(struct sweeper *sweeper)
{
	scan_clear(&sweeper->scan);
	free(sweeper->calls.items);
}
