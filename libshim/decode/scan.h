/*
 * Most instructions neither change the flow nor concern the stack, frame or link register. A scan
 * reads code in a straight line, passes over those as fast as it can, and lists the rest as events.
 */
#pragma once

#include "base/memory.h"
#include "decode/decoder.h"
#include "elf/relocations.h"

/* An event is one or more of these. */
enum event_kind {
	EVENT_BRANCH = 1 << 0,
	EVENT_JUMP = 1 << 1,
	EVENT_CALL = 1 << 2,
	EVENT_INDIRECT_CALL = 1 << 3,
	EVENT_INDIRECT_JUMP = 1 << 4,
	EVENT_RETURN = 1 << 5,
	EVENT_TRAP = 1 << 6,
	EVENT_STACK = 1 << 7,    /* moves the stack pointer, or writes the link register */
	EVENT_FRAME = 1 << 8,    /* points the frame register into the stack */
	EVENT_RESTORE = 1 << 9,  /* loads the frame register from the stack */
	EVENT_SAVE = 1 << 10,    /* stores the frame register, or pushes its record */
	EVENT_OTHER = 1 << 11,   /* any other write of it or of sp, or a call with another link */
	EVENT_LITERAL = 1 << 12, /* reads data at its target */
	EVENT_UNUSUAL = 1 << 13,
	EVENT_INVALID = 1 << 14,

	EVENTS_DIRECT = EVENT_BRANCH | EVENT_JUMP | EVENT_CALL | EVENT_LITERAL, /* have a target */
	EVENTS_CALLING = EVENT_CALL | EVENT_INDIRECT_CALL,
	EVENTS_ENDING = EVENT_JUMP | EVENT_INDIRECT_JUMP | EVENT_RETURN | EVENT_TRAP,
	EVENTS_OF_FLOW = EVENT_BRANCH | EVENTS_CALLING | EVENTS_ENDING,
};

struct event {
	uint32_t offset;
	uint16_t kind;
	uint16_t length;
	uint64_t target; /* from the start of the scan, so it may wrap around */
};

/* Each thread has its own, which keeps its memory from one scan to the next. Starts zeroed. */
struct scan {
	const struct decoder *decoder;
	const struct relocations *relocations;
	uint64_t address;
	struct bytes code;
	bool has_margins; /* SCAN_MARGIN bytes before the code and after it can be read too */
	uint32_t offset;  /* of the first instruction that has not been read */
	unsigned seen;    /* the kinds of its events */
	ARRAY_OF(struct event) events;
	/* A byte for each place where an instruction could start, with PLACE_START where one does.
	 */
	ARRAY_OF(uint8_t) places;
};

enum {
	SCAN_MARGIN = 48,
	PLACE_START = 1,
	/* With PLACE_START. The rest of that instruction is one too, as a jump past a lock sees it.
	 */
	PLACE_PREFIX = 2,
};

void scan_start(struct scan *scan, const struct decoder *decoder,
		const struct relocations *relocations, uint64_t address, struct bytes code);

/* Reads about `amount` more bytes. Returns false if there were none left. */
bool scan_more(struct scan *scan, uint32_t amount);

void scan_clear(struct scan *scan);

/* For decoders. Its kind is 0 if the instruction is no event. */
struct event events_decode(const struct scan *scan, uint32_t offset);

/* For decoders: decodes one instruction fully, adds its event if it has one, and gives its length.
 */
unsigned events_add_decoded(struct scan *scan, uint32_t offset);

/* A scan for an architecture that has no faster one. */
void events_scan_by_decoding(struct scan *scan, uint32_t stop);

static inline uint32_t event_end(const struct event *event)
{
	return event->offset + event->length;
}

/* Alignments are 1, 2 or 4, and a shift is much faster than a division. */
static inline unsigned scan_place_shift(const struct scan *scan)
{
	return scan->decoder->alignment / 2U;
}

static inline uint8_t *scan_place(const struct scan *scan, uint64_t offset)
{
	return &scan->places.items[offset >> scan_place_shift(scan)];
}

/* With all its prefixes. The scan must have passed `offset`. */
static inline bool scan_starts_instruction(const struct scan *scan, uint32_t offset)
{
	return decoder_is_aligned(scan->decoder, offset) &&
	       (*scan_place(scan, offset) & PLACE_START) &&
	       !(offset != 0 && (*scan_place(scan, offset - 1) & PLACE_PREFIX));
}
