/* Pointers by keys of any bytes, for look-ups that happen for every sample. See also map.h. */
#pragma once

#include "base/bytes.h"
#include "base/memory.h"

/* Empty when zeroed. It owns copies of the keys. */
struct hash_table {
	struct hash_entry **buckets;
	size_t bucket_count;
	size_t count;
};

/* A key of some numbers, or of pointers that are cast to uintptr_t. */
#define HASH_KEY(...)                                                                              \
	((struct bytes){ (const uint8_t *)(const uint64_t[]){ __VA_ARGS__ },                       \
			 sizeof((const uint64_t[]){ __VA_ARGS__ }) })

/* NULL if the key is absent. */
void *hash_table_get(const struct hash_table *table, struct bytes key);

/* Where the key's value is kept, which never moves. For a new key it holds NULL. */
NEVER_NULL void **hash_table_place(struct hash_table *table, struct bytes key);

/* For a table that serves as a set. Returns whether the key is new; its value is not NULL. */
bool hash_table_add(struct hash_table *table, struct bytes key);

/* Leaves the values alone. */
void hash_table_clear(struct hash_table *table);

/* Calls `free_value` for each. */
void hash_table_free(struct hash_table *table, void (*free_value)(void *));
