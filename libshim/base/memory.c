#include "base/memory.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
	FIRST_BYTES = 128, /* of a growable array */
};

static void (*exhaustion_handler)(void);

void memory_on_exhaustion(void (*handler)(void))
{
	exhaustion_handler = handler;
}

void *memory_checked(void *allocation)
{
	if (allocation)
		return allocation;
	if (exhaustion_handler)
		exhaustion_handler();
	abort();
}

void memory_free_pointer(void *address_of_pointer)
{
	void *pointer;

	memcpy(&pointer, address_of_pointer, sizeof(pointer));
	free(pointer);
}

void memory_close_descriptor(const int *descriptor)
{
	if (*descriptor >= 0)
		close(*descriptor);
}

void *memory_new(size_t count, size_t item_size)
{
	return memory_checked(calloc(count ? count : 1, item_size));
}

void *memory_resize(void *items, size_t count, size_t item_size)
{
	return memory_checked(reallocarray(items, count ? count : 1, item_size));
}

void *memory_grow(void *items, size_t *capacity, size_t needed, size_t item_size)
{
	const size_t least = item_size < FIRST_BYTES ? FIRST_BYTES / item_size : 1;
	const size_t doubled = *capacity < least ? least : *capacity * 2;

	*capacity = needed > doubled ? needed : doubled;
	return memory_resize(items, *capacity, item_size);
}
