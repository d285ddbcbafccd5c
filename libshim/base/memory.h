/* Allocation that cannot fail, growable arrays and cleanup attributes. */
#pragma once

#include <stddef.h>
#include <string.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(at, first) __attribute__((format(printf, at, first)))
#define NEVER_NULL __attribute__((returns_nonnull))

/* Runs `function(&variable)` when the variable leaves its scope. */
#define AUTO(function) __attribute__((cleanup(function)))
#define AUTO_FREE AUTO(memory_free_pointer)
#define AUTO_CLOSE AUTO(memory_close_descriptor)

void memory_free_pointer(void *address_of_pointer);
void memory_close_descriptor(const int *descriptor);

/* The program's last words when memory runs out. The process aborts if the handler returns. */
void memory_on_exhaustion(void (*handler)(void));

/* For what libc allocated: NULL means that memory ran out. */
NEVER_NULL void *memory_checked(void *allocation);

/* `count` zeroed items. */
NEVER_NULL void *memory_new(size_t count, size_t item_size);

/* Resizes to `count` items; new ones are not initialised. */
NEVER_NULL void *memory_resize(void *items, size_t count, size_t item_size);

NEVER_NULL void *memory_grow(void *items, size_t *capacity, size_t needed, size_t item_size);

/* A growable array, empty when zeroed. Its owner frees `items`. */
#define ARRAY_OF(type)                                                                             \
	struct {                                                                                   \
		type *items;                                                                       \
		size_t count;                                                                      \
		size_t capacity;                                                                   \
	}

#define ARRAY_RESERVE(array, needed)                                                               \
	((needed) > (array)->capacity                                                              \
		 ? (void)((array)->items = memory_grow((array)->items, &(array)->capacity,         \
						       (needed), sizeof(*(array)->items)))         \
		 : (void)0)

/* Gives back the room to grow. */
#define ARRAY_TRIM(array)                                                                          \
	((array)->count < (array)->capacity                                                        \
		 ? (void)((array)->items = memory_resize((array)->items,                           \
							 (array)->capacity = (array)->count,       \
							 sizeof(*(array)->items)))                 \
		 : (void)0)

/* The item is evaluated after the array has moved, so it must not point into it. */
#define ARRAY_PUSH(array, ...)                                                                     \
	(ARRAY_RESERVE(array, (array)->count + 1),                                                 \
	 (void)((array)->items[(array)->count] = (__VA_ARGS__)), (void)(array)->count++)

#define ARRAY_INSERT(array, index, ...)                                                            \
	(ARRAY_RESERVE(array, (array)->count + 1),                                                 \
	 memmove((array)->items + (index) + 1, (array)->items + (index),                           \
		 ((array)->count++ - (index)) * sizeof(*(array)->items)),                          \
	 (void)((array)->items[index] = (__VA_ARGS__)))
