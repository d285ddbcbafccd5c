#include "base/memory.h"

#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
	FIRST_BYTES = 128, /* of a growable array */
	HUGE_PAGE = 2 << 20,
	MOST_EXPECTED = 30 << 20, /* glibc maps anything much larger by itself */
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

static char *allocate_in_huge_pages(size_t size)
{
	char *block = memory_resize(NULL, size, 1);
	const size_t in_page = (uintptr_t)block % (size_t)getpagesize();

	madvise(block - in_page, in_page + size, MADV_HUGEPAGE);
	return block;
}

void memory_expect(size_t size)
{
	size = size < MOST_EXPECTED ? size : MOST_EXPECTED;
	if (size / 2 < HUGE_PAGE)
		return;
#ifdef M_MMAP_THRESHOLD
	mallopt(M_MMAP_THRESHOLD, MOST_EXPECTED + HUGE_PAGE);
	mallopt(M_ARENA_MAX, 1);
	mallopt(M_TRIM_THRESHOLD, 2 * MOST_EXPECTED);
#endif

	/* In halves, because mimalloc does not cut a block of more than 16 MB into smaller ones. */
	char *first = allocate_in_huge_pages(size / 2);
	free(allocate_in_huge_pages(size / 2));
	free(first);
}
