/* Arrays of structures whose first member is a uint64_t address. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

static inline uint64_t sorted_address_of(const void *items, size_t index, size_t item_size)
{
	uint64_t address;

	memcpy(&address, (const char *)items + index * item_size, sizeof(address));
	return address;
}

/* Stable, and linear in the count. */
void sorted_by_address(void *items, size_t count, size_t item_size);

/* How many items have an address below `address`: the index of the first one at or above it. */
static inline size_t sorted_count_below(const void *items, size_t count, size_t item_size,
					uint64_t address)
{
	size_t low = 0;

	if (count == 0)
		return 0;
	/* No branch depends on the comparisons, which cannot be predicted. */
	for (; count > 1; count -= count / 2)
		low += sorted_address_of(items, low + count / 2, item_size) < address ? count / 2
										      : 0;
	return low + (sorted_address_of(items, low, item_size) < address);
}

#define SORT_BY_ADDRESS(array)                                                                     \
	sorted_by_address((array)->items, (array)->count, sizeof(*(array)->items))
#define COUNT_BELOW(array, address)                                                                \
	sorted_count_below((array)->items, (array)->count, sizeof(*(array)->items), address)
