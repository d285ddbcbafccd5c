#include "discover/call_marks.h"

#include <stdlib.h>

enum {
	WORD_BITS = 64,
	BATCH = 1024,
	PREFETCH_DISTANCE = 32,
};

static uint64_t bit_of(const struct code_range *range, uint64_t address)
{
	return range->size_before + (address - range->address);
}

static void mark_waiting(struct call_marks *marks)
{
	const struct code_map *code = &marks->program->code;
	const unsigned misaligned = marks->program->decoder->alignment - 1U;
	uint64_t *const places = marks->waiting.items; /* each target makes way for its bit */
	size_t count = 0;

	if (!marks->bits)
		marks->bits = memory_new(code->total_size / WORD_BITS + 1, sizeof(*marks->bits));
	for (size_t i = 0; i < marks->waiting.count; i++) {
		const uint64_t target = marks->waiting.items[i];
		const struct code_range *range = code_map_find(code, target);

		if (range && !(target & misaligned))
			places[count++] = bit_of(range, target);
	}
	for (size_t i = 0; i < count; i++) {
		if (i + PREFETCH_DISTANCE < count)
			__builtin_prefetch(&marks->bits[places[i + PREFETCH_DISTANCE] / WORD_BITS],
					   1);
		marks->bits[places[i] / WORD_BITS] |= UINT64_C(1) << places[i] % WORD_BITS;
	}
	marks->waiting.count = 0;
}

void call_marks_add(struct call_marks *marks, const uint64_t *targets, size_t count)
{
	for (size_t i = 0; i < count; i++)
		ARRAY_PUSH(&marks->waiting, targets[i]);
	if (marks->waiting.count >= BATCH)
		mark_waiting(marks);
}

uint64_t call_marks_next(struct call_marks *marks, uint64_t start, uint64_t limit)
{
	const struct code_range *range = code_map_find(&marks->program->code, start);

	mark_waiting(marks);
	while (start < limit) {
		const uint64_t bit = bit_of(range, start);
		const uint64_t word = marks->bits[bit / WORD_BITS] >> bit % WORD_BITS;

		if (word != 0) {
			start += (unsigned)__builtin_ctzll(word);
			return start < limit ? start : limit;
		}
		start += WORD_BITS - bit % WORD_BITS;
	}
	return limit;
}

void call_marks_clear(struct call_marks *marks)
{
	free(marks->bits);
	free(marks->waiting.items);
}
