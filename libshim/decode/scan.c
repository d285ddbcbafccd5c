#include "decode/scan.h"

#include <stdlib.h>

#include "base/sorted.h"

/* The last instruction may reach this far past where a scan stops. */
enum {
	LONGEST_INSTRUCTION = 16
};

void scan_start(struct scan *scan, const struct program *program, uint64_t address,
		struct bytes code)
{
	const struct bytes file = program->image->bytes;

	scan->decoder = program->decoder;
	scan->address = address;
	scan->code = code;
	scan->has_margins =
		code.data && code.data - file.data >= SCAN_MARGIN &&
		bytes_hold(file, (size_t)(code.data - file.data), code.size + SCAN_MARGIN);
	scan->offset = scan->seen = 0;
	scan->events.count = 0;
}

/* Events and relocations are both in order, so one search finds all of them. */
static void relocate_targets(struct scan *scan, const struct program *program, size_t first)
{
	const struct relocation *relocations = program->relocations.list.items;
	const size_t count = program->relocations.list.count;
	size_t next = COUNT_BELOW(&program->relocations.list,
				  scan->address + scan->events.items[first].offset);

	for (size_t i = first; i < scan->events.count; i++) {
		struct event *event = &scan->events.items[i];
		const uint64_t address = scan->address + event->offset;

		while (next < count && relocations[next].address < address)
			next++;
		if (next < count && relocations[next].address - address < event->length &&
		    (event->kind & EVENTS_DIRECT))
			event->target = program_relocated_target(program, &relocations[next],
								 address, event->length) -
					scan->address;
	}
}

bool scan_more(struct scan *scan, const struct program *program, uint32_t amount)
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
	if (program->image->type == ET_REL && scan->events.count != first)
		relocate_targets(scan, program, first);
	return true;
}

void scan_cut(struct scan *part, const struct scan *whole, size_t first_event, uint32_t start,
	      uint32_t size)
{
	const struct event *const from = whole->events.items + first_event;
	const size_t most = whole->events.count - first_event;
	unsigned seen = 0;
	size_t count = 0;

	ARRAY_RESERVE(&part->events, most + 1);
	ARRAY_RESERVE(&part->places, (size_t)size + LONGEST_INSTRUCTION);
	memcpy(part->places.items, scan_place(whole, start), size >> scan_place_shift(whole));
	for (struct event *const to = part->events.items;
	     count < most && from[count].offset - start < size; count++) {
		to[count] = (struct event){ from[count].offset - start, from[count].kind,
					    from[count].length, from[count].target - start };
		seen |= from[count].kind;
	}
	part->events.count = count;
	part->decoder = whole->decoder;
	part->address = whole->address + start;
	part->code = bytes_slice(whole->code, start, size);
	part->offset = size;
	part->seen = seen;
}

void scan_clear(struct scan *scan)
{
	free(scan->events.items);
	free(scan->places.items);
	*scan = (struct scan){ 0 };
}
