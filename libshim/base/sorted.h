/* Arrays of structures whose first member is a uint64_t address. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Stable, and linear in the count. */
void sorted_by_address(void *items, size_t count, size_t item_size);

/* How many items have an address below `address`: the index of the first one at or above it. */
size_t sorted_count_below(const void *items, size_t count, size_t item_size, uint64_t address);

#define SORT_BY_ADDRESS(array)                                                                     \
	sorted_by_address((array)->items, (array)->count, sizeof(*(array)->items))
#define COUNT_BELOW(array, address)                                                                \
	sorted_count_below((array)->items, (array)->count, sizeof(*(array)->items), address)
