#include "decode/x86_64/scan.h"

#include "decode/x86_64/encoding.h"
#include "decode/x86_64/lengths.h"
#include "decode/x86_64/lookup.h"

enum {
	CHUNK = 32 * X86_LENGTHS_BLOCK
};

/* An instruction that may be an event. */
struct note {
	uint32_t facts; /* with FACT_STOPS, it takes the full decoder */
	uint32_t offset;
};

/* Some code from the scan's offset on. */
struct chunk {
	size_t size;
	uint8_t lengths[CHUNK];
	struct note notes[CHUNK + 2];
};

/* Its offset is in the chunk, like that of a note. No chunk ends after a prefix. */
struct reader {
	size_t offset;
	struct note *next;
};

static size_t start_with_prefixes(const uint8_t *places, size_t offset)
{
	for (unsigned count = 0;
	     count < X86_LONGEST && offset != 0 && (places[offset - 1] & PLACE_PREFIX); count++)
		offset--;
	return offset;
}

static __attribute__((noinline)) struct reader pass_slowly(const struct scan *scan,
							   struct reader reader)
{
	const size_t here = scan->offset + reader.offset;
	const size_t start = start_with_prefixes(scan->places.items, here);
	const struct event event = events_decode(scan, (uint32_t)start);

	for (size_t offset = start; offset < here; offset++)
		scan->places.items[offset] = 0;
	scan->places.items[start] = PLACE_START;
	*reader.next = (struct note){ ALWAYS, (uint32_t)(start - scan->offset) };
	return (struct reader){ event_end(&event) - scan->offset, reader.next + (event.kind != 0) };
}

static inline __attribute__((always_inline)) struct reader
read_chunk(const struct scan *scan, struct chunk *chunk, bool has_lengths)
{
	const struct lookup_tables *const tables = x86_lookup_tables();
	const uint8_t *const code = scan->code.data + scan->offset;
	const size_t left = scan->code.size - scan->offset;
	const size_t size = chunk->size;
	uint8_t *const places = scan->places.items + scan->offset;
	struct reader reader = { 0, chunk->notes };

	while (reader.offset < size) {
		const uint32_t facts = x86_lookup(tables, code + reader.offset);

		if (!has_lengths)
			chunk->lengths[reader.offset] =
				x86_lookup_length(tables, code + reader.offset);

		const size_t next = reader.offset + chunk->lengths[reader.offset];
		if (__builtin_expect((facts & FACT_STOPS) || next > left, 0)) {
			reader = pass_slowly(scan, reader);
			continue;
		}
		*reader.next = (struct note){ facts, (uint32_t)reader.offset };
		places[reader.offset] = (uint8_t)(facts >> FACT_PLACE_SHIFT);
		reader.next += (facts & FACT_EVENTS) != 0;
		reader.offset = next;
	}
	return places[reader.offset - 1] & PLACE_PREFIX ? pass_slowly(scan, reader) : reader;
}

static void add_events(struct scan *scan, const struct chunk *chunk, const struct note *end)
{
	static const uint16_t other_kinds[8] = { [1] = EVENT_STACK,
						 [COPIES_STACK / MOVES_STACK] = EVENT_FRAME,
						 [RESETS_STACK / MOVES_STACK] = EVENT_STACK };
	const uint8_t *const code = scan->code.data;
	const uint8_t *const places = scan->places.items;
	const size_t start = scan->offset;
	struct event *event = scan->events.items + scan->events.count;
	unsigned seen = 0;

	for (const struct note *note = chunk->notes; note < end; note++) {
		const uint32_t facts = note->facts;
		const size_t offset = start + note->offset;

		if (__builtin_expect((facts & FACT_STOPS) ||
					     (offset != 0 && (places[offset - 1] & PLACE_PREFIX)),
				     0)) {
			scan->events.count = (size_t)(event - scan->events.items);
			events_add_decoded(scan, (uint32_t)start_with_prefixes(places, offset));
			event = scan->events.items + scan->events.count;
			continue;
		}

		const uint8_t length = chunk->lengths[note->offset];
		const size_t after = offset + length;
		const unsigned kind =
			(facts & FACT_KINDS) | other_kinds[(facts & FACT_EVENTS) / MOVES_STACK];
		/* If it has a displacement, that is its last byte or its last four. */
		const int32_t tail = (int32_t)load_u32(code + after - 4);
		const int64_t displacement = tail >> (length < 4 ? 24 : 0);

		*event++ = (struct event){ (uint32_t)offset, (uint16_t)kind, length,
					   after + (uint64_t)displacement };
		seen |= kind;
	}
	scan->events.count = (size_t)(event - scan->events.items);
	scan->seen |= seen;
}

void x86_scan(struct scan *scan, uint32_t stop)
{
	x86_lengths_finder *const find_lengths = x86_lengths_choose();
	struct chunk chunk;

	if (!scan->has_margins)
		events_scan_by_decoding(scan, stop);
	while (scan->offset < stop) {
		struct reader reader;

		chunk.size = stop - scan->offset < CHUNK ? stop - scan->offset : CHUNK;
		if (find_lengths) {
			find_lengths(scan->code.data + scan->offset, chunk.size, chunk.lengths);
			reader = read_chunk(scan, &chunk, true);
		} else {
			reader = read_chunk(scan, &chunk, false);
		}
		add_events(scan, &chunk, reader.next);
		scan->offset += (uint32_t)reader.offset;
	}
}
