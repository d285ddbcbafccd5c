#include "decode/scan.h"

#include <stdlib.h>

#include "base/sorted.h"

/* The last instruction may reach this far past where a scan stops. */
enum {
	LONGEST_INSTRUCTION = 16
};

static unsigned kind_of_effect(const struct decoder *decoder, const struct effect *effect)
{
	const bool from_stack = effect->base == decoder->stack_register;

	if (effect->kind == EFFECT_STORE)
		return effect->reg == decoder->frame_register ? EVENT_SAVE : 0;
	if (effect->reg == REGISTER_TEMPORARY && effect->base == decoder->frame_register)
		return effect->offset == 0 || effect->offset == 8 ? EVENT_SAVE : 0;
	if (effect->reg == decoder->frame_register) {
		if (from_stack && effect->kind == EFFECT_LOAD)
			return EVENT_RESTORE;
		return from_stack && effect->kind == EFFECT_ADD_CONSTANT ? EVENT_FRAME
									 : EVENT_OTHER;
	}
	if (effect->reg != decoder->stack_register)
		return effect->reg == decoder->link_register ? EVENT_STACK : 0;
	if (effect->kind == EFFECT_ADD_CONSTANT)
		return from_stack || effect->base == decoder->frame_register ? EVENT_STACK
									     : EVENT_OTHER;
	return effect->kind == EFFECT_ADD || effect->kind == EFFECT_SUBTRACT ? EVENT_STACK
									     : EVENT_OTHER;
}

static unsigned kind_of(const struct decoder *decoder, const struct instruction *instruction)
{
	static const uint16_t kinds[] = {
		[FLOW_LITERAL] = EVENT_LITERAL, [FLOW_BRANCH] = EVENT_BRANCH,
		[FLOW_JUMP] = EVENT_JUMP,       [FLOW_INDIRECT_JUMP] = EVENT_INDIRECT_JUMP,
		[FLOW_CALL] = EVENT_CALL,       [FLOW_INDIRECT_CALL] = EVENT_INDIRECT_CALL,
		[FLOW_RETURN] = EVENT_RETURN,   [FLOW_TRAP] = EVENT_TRAP,
		[FLOW_INVALID] = EVENT_INVALID,
	};
	const uint32_t watched =
		register_bit(decoder->stack_register) | register_bit(decoder->frame_register);
	unsigned kind = kinds[instruction->flow];

	if (instruction->unusual)
		kind |= EVENT_UNUSUAL;
	if ((instruction->scrambled & watched) ||
	    ((kind & EVENTS_CALLING) && instruction->link != decoder->link_register))
		kind |= EVENT_OTHER;
	if (!(kind & EVENTS_CALLING) &&
	    (instruction->scrambled & register_bit(decoder->link_register)))
		kind |= EVENT_STACK;
	for (unsigned i = 0; i < instruction->effect_count; i++) {
		const unsigned more = kind_of_effect(decoder, &instruction->effects[i]);

		kind |= more & kind & EVENT_RESTORE ? EVENT_OTHER : more;
	}
	return kind;
}

struct event events_decode(const struct scan *scan, uint32_t offset)
{
	struct instruction instruction;

	scan->decoder->decode((struct bytes){ scan->code.data + offset, scan->code.size - offset },
			      &instruction);
	return (struct event){ offset, (uint16_t)kind_of(scan->decoder, &instruction),
			       instruction.length, offset + (uint64_t)instruction.displacement };
}

unsigned events_add_decoded(struct scan *scan, uint32_t offset)
{
	const struct event event = events_decode(scan, offset);

	scan->events.items[scan->events.count] = event;
	scan->events.count += event.kind != 0;
	scan->seen |= event.kind;
	return event.length;
}

void events_scan_by_decoding(struct scan *scan, uint32_t stop)
{
	while (scan->offset < stop) {
		*scan_place(scan, scan->offset) = PLACE_START;
		scan->offset += events_add_decoded(scan, scan->offset);
	}
}

void scan_start(struct scan *scan, const struct decoder *decoder,
		const struct relocations *relocations, uint64_t address, struct bytes code)
{
	const struct bytes file = relocations->symbols.image->bytes;

	scan->decoder = decoder;
	scan->relocations = relocations;
	scan->address = address;
	scan->code = code;
	scan->has_margins =
		code.data && code.data - file.data >= SCAN_MARGIN &&
		bytes_hold(file, (size_t)(code.data - file.data), code.size + SCAN_MARGIN);
	scan->offset = scan->seen = 0;
	scan->events.count = 0;
}

/* Events and relocations are both in order, so one search finds all of them. */
static void relocate_targets(struct scan *scan, size_t first)
{
	const struct relocation *relocations = scan->relocations->list.items;
	const size_t count = scan->relocations->list.count;
	size_t next = COUNT_BELOW(&scan->relocations->list,
				  scan->address + scan->events.items[first].offset);

	for (size_t i = first; i < scan->events.count; i++) {
		struct event *event = &scan->events.items[i];
		const uint64_t address = scan->address + event->offset;

		while (next < count && relocations[next].address < address)
			next++;
		if (next < count && relocations[next].address - address < event->length &&
		    (event->kind & EVENTS_DIRECT))
			event->target =
				relocations_branch_target(scan->relocations, &relocations[next],
							  address, event->length) -
				scan->address;
	}
}

bool scan_more(struct scan *scan, uint32_t amount)
{
	if (scan->offset >= scan->code.size)
		return false;

	const size_t first = scan->events.count;
	const uint32_t left = (uint32_t)scan->code.size - scan->offset;
	const uint32_t stop = scan->offset + (amount < left ? amount : left);

	ARRAY_RESERVE(&scan->events, first + (stop - scan->offset) + 1);
	ARRAY_RESERVE(&scan->places, (size_t)stop + LONGEST_INSTRUCTION);
	memset(scan_place(scan, scan->offset), 0,
	       (size_t)(scan_place(scan, stop + LONGEST_INSTRUCTION - 1) -
			scan_place(scan, scan->offset)));
	scan->decoder->scan(scan, stop);
	if (scan->relocations->symbols.image->type == ET_REL && scan->events.count != first)
		relocate_targets(scan, first);
	return true;
}

void scan_clear(struct scan *scan)
{
	free(scan->events.items);
	free(scan->places.items);
	*scan = (struct scan){ 0 };
}
