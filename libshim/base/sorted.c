#include "base/sorted.h"

#include <stdbool.h>
#include <string.h>

#include "base/memory.h"

enum {
	DIGIT_BITS = 8,
	DIGITS = 1 << DIGIT_BITS,
};

struct key {
	uint64_t address;
	size_t index;
};

static void sort_by_digit(const struct key *from, struct key *to, size_t count, unsigned shift)
{
	size_t places[DIGITS + 1] = { 0 };

	for (size_t i = 0; i < count; i++)
		places[(from[i].address >> shift) % DIGITS + 1]++;
	for (size_t digit = 1; digit < DIGITS; digit++)
		places[digit] += places[digit - 1];
	for (size_t i = 0; i < count; i++)
		to[places[(from[i].address >> shift) % DIGITS]++] = from[i];
}

void sorted_by_address(void *items, size_t count, size_t item_size)
{
	uint64_t differing_bits = 0;
	bool sorted = true;

	for (size_t i = 1; i < count; i++) {
		const uint64_t previous = sorted_address_of(items, i - 1, item_size);
		const uint64_t address = sorted_address_of(items, i, item_size);

		sorted &= previous <= address;
		differing_bits |= previous ^ address;
	}
	if (sorted)
		return;

	AUTO_FREE struct key *keys = memory_new(count, sizeof(*keys));
	AUTO_FREE struct key *spare = memory_new(count, sizeof(*spare));
	for (size_t i = 0; i < count; i++)
		keys[i] = (struct key){ sorted_address_of(items, i, item_size), i };
	for (unsigned shift = 0; shift < 64; shift += DIGIT_BITS) {
		if ((differing_bits >> shift) % DIGITS == 0)
			continue;
		sort_by_digit(keys, spare, count, shift);

		struct key *const result = spare;
		spare = keys;
		keys = result;
	}

	AUTO_FREE char *unsorted = memory_resize(NULL, count, item_size);
	memcpy(unsorted, items, count * item_size);
	for (size_t i = 0; i < count; i++)
		memcpy((char *)items + i * item_size, unsorted + keys[i].index * item_size,
		       item_size);
}
