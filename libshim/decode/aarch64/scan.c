#include "decode/aarch64/scan.h"

#include <pthread.h>

#include "decode/aarch64/memory.h"

/*
 * The top 11 bits of an instruction say which of its fields to watch, and the low 15 which fields
 * hold a watched value. It is decoded fully only if the two have a bit in common.
 */
enum watch {
	RD_FRAME = 1 << 0, /* x29 or x30 */
	RD_STACK = 1 << 1,
	RT2_FRAME = 1 << 2,
	BASE = 1 << 3,
	INDEXED_BASE = 1 << 4,
	NO_REGISTER_OFFSET = 1 << 5,
	CONDITION_ALWAYS = 1 << 6,
	ALWAYS = 1 << 7,
};

enum {
	CHUNK = 4096
};

struct class
{
	uint8_t watch;
	uint8_t kind;
	/* To the left and then to the right, these leave a branch's displacement in words. */
	uint8_t shifts[2];
};

/* The first match wins. */
static const struct {
	uint32_t mask;
	uint32_t value;
	struct class class;
} rows[] = {
	{ 0xfc000000, 0x14000000, { 0, EVENT_JUMP, { 6, 6 } } },
	{ 0xfc000000, 0x94000000, { 0, EVENT_CALL, { 6, 6 } } },
	{ 0xff000000, 0x54000000, { CONDITION_ALWAYS, EVENT_BRANCH, { 8, 13 } } },
	{ 0x7e000000, 0x34000000, { 0, EVENT_BRANCH, { 8, 13 } } },
	{ 0x7e000000, 0x36000000, { 0, EVENT_BRANCH, { 13, 18 } } },

	{ 0x3f000000, 0x11000000, { .watch = RD_FRAME | RD_STACK } }, /* add, sub */
	{ 0x7f800000, 0x72000000, { .watch = RD_FRAME } },            /* ands */
	{ 0x1f800000, 0x12000000, { .watch = RD_FRAME | RD_STACK } }, /* and, orr, eor */
	{ 0x1c000000, 0x10000000, { .watch = RD_FRAME } },            /* other immediates */
	{ 0x3fe00000, 0x0b200000, { .watch = RD_FRAME | RD_STACK } }, /* add, extended */
	{ 0xbf200000, 0x9a000000, { .watch = RD_FRAME | RD_STACK } }, /* irg, addpt */
	{ 0x0e000000, 0x0a000000, { .watch = RD_FRAME } },            /* other registers */
	{ 0xde000000, 0x9e000000, { .watch = RD_FRAME } },
	{ 0x8e000000, 0x0e000000, { .watch = RD_FRAME } },            /* vectors */
	{ 0x1e000000, 0x04000000, { .watch = RD_FRAME | RD_STACK } }, /* SVE */

	{ 0x3b000000, 0x39000000, { .watch = RD_FRAME } },
	{ 0x3b200000, 0x38000000, { .watch = RD_FRAME | INDEXED_BASE } },
	{ 0x3b200000, 0x38200000, { .watch = RD_FRAME | NO_REGISTER_OFFSET } },
	{ 0x3a800000, 0x28000000, { .watch = RD_FRAME | RT2_FRAME } },
	{ 0x3a800000, 0x28800000, { .watch = RD_FRAME | RT2_FRAME | BASE } },
	{ 0, 0, { .watch = ALWAYS } },
};

static struct {
	struct class classes[1 << 11];
	uint8_t notable[1 << 11]; /* a class's `watch`, with ALWAYS if it is an event */
	uint8_t low_fields[1 << 10];
	uint8_t third_field[1 << 5];
} tables;

static unsigned when(bool condition, unsigned bits)
{
	return condition ? bits : 0;
}

static bool is_frame_or_link(unsigned reg)
{
	return reg == A64_FP || reg == A64_LR;
}

static void fill_tables(void)
{
	for (uint32_t top = 0; top < ARRAY_SIZE(tables.classes); top++) {
		size_t row = 0;

		while ((top << 21 & rows[row].mask) != rows[row].value)
			row++;
		tables.classes[top] = rows[row].class;
		tables.notable[top] =
			(uint8_t)(rows[row].class.watch | when(rows[row].class.kind, ALWAYS));
	}
	for (unsigned low = 0; low < ARRAY_SIZE(tables.low_fields); low++)
		tables.low_fields[low] =
			(uint8_t) ~(when(!is_frame_or_link(low & 31), RD_FRAME) |
				    when((low & 31) != A64_SP, RD_STACK) |
				    when(low >> A64_RN < A64_FP, BASE | INDEXED_BASE) |
				    when((low & 14) != 14, CONDITION_ALWAYS));
	for (unsigned field = 0; field < ARRAY_SIZE(tables.third_field); field++)
		tables.third_field[field] = (uint8_t) ~(when(!is_frame_or_link(field), RT2_FRAME) |
							when(!(field & 1), INDEXED_BASE) |
							when((field & 3) == 2, NO_REGISTER_OFFSET));
}

static unsigned watched_fields(uint32_t word)
{
	return tables.low_fields[a64_bits(word, 0, 10)] &
	       tables.third_field[a64_bits(word, A64_RT2, 5)];
}

/* Three in four instructions are of no interest, at random, so none costs a jump here. */
static size_t find_notable(const uint8_t *code, size_t start, size_t stop, uint32_t *offsets)
{
	size_t count = 0;

#pragma GCC unroll 4
	for (size_t offset = start; offset < stop; offset += 4) {
		const uint32_t word = load_u32(code + offset);

		offsets[count] = (uint32_t)offset;
		count += (tables.notable[word >> 21] & watched_fields(word)) != 0;
	}
	return count;
}

static void add_events(struct scan *scan, const uint32_t *offsets, size_t count)
{
	const uint8_t *const code = scan->code.data;
	struct event *event = scan->events.items + scan->events.count;
	unsigned seen = 0;

	for (size_t i = 0; i < count; i++) {
		/* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): all were written */
		const uint32_t offset = offsets[i];
		const uint32_t word = load_u32(code + offset);
		const struct class class = tables.classes[word >> 21];
		const int64_t words = (int32_t)(word << class.shifts[0]) >> class.shifts[1];

		if (__builtin_expect(class.watch & watched_fields(word), 0))
			*event = events_decode(scan, offset);
		else
			*event = (struct event){ offset, class.kind, 4,
						 offset + 4 * (uint64_t)words };
		seen |= event->kind;
		event += event->kind != 0;
	}
	scan->events.count = (size_t)(event - scan->events.items);
	scan->seen |= seen;
}

void a64_scan(struct scan *scan, uint32_t stop)
{
	static pthread_once_t filled = PTHREAD_ONCE_INIT;
	uint32_t offsets[CHUNK / 4];

	pthread_once(&filled, fill_tables);
	memset(scan_place(scan, scan->offset), PLACE_START, (stop - scan->offset + 3) / 4);
	while (stop - scan->offset >= 4) {
		const uint32_t start = scan->offset;

		scan->offset += stop - start < CHUNK ? (stop - start) & ~3U : CHUNK;
		add_events(scan, offsets,
			   find_notable(scan->code.data, start, scan->offset, offsets));
	}
	events_scan_by_decoding(scan, stop);
}
