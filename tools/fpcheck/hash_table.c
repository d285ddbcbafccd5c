#include "hash_table.h"

#include <stdlib.h>

enum {
	FEWEST_BUCKETS = 16
};

struct hash_entry {
	struct hash_entry *next;
	void *value;
	uint64_t hash;
	size_t key_size;
	uint8_t key[];
};

/* The seed is an address that changes with each run, so that no file can be made to collide. */
static uint64_t hash_of(struct bytes key)
{
	return bytes_hash(key, (uintptr_t)&hash_of);
}

static struct hash_entry *find(const struct hash_table *table, struct bytes key, uint64_t hash)
{
	struct hash_entry *entry =
		table->buckets ? table->buckets[hash & (table->bucket_count - 1)] : NULL;

	while (entry && !(entry->hash == hash &&
			  bytes_equal(key, (struct bytes){ entry->key, entry->key_size })))
		entry = entry->next;
	return entry;
}

static void insert(struct hash_table *table, struct hash_entry *entry)
{
	struct hash_entry **bucket = &table->buckets[entry->hash & (table->bucket_count - 1)];

	entry->next = *bucket;
	*bucket = entry;
}

static void grow(struct hash_table *table)
{
	const struct hash_table old = *table;

	table->bucket_count = old.bucket_count ? 2 * old.bucket_count : FEWEST_BUCKETS;
	table->buckets = memory_new(table->bucket_count, sizeof(*table->buckets));
	for (size_t i = 0; i < old.bucket_count; i++) {
		for (struct hash_entry *entry = old.buckets[i], *next; entry; entry = next) {
			next = entry->next;
			insert(table, entry);
		}
	}
	free(old.buckets);
}

void *hash_table_get(const struct hash_table *table, struct bytes key)
{
	const struct hash_entry *entry = find(table, key, hash_of(key));

	return entry ? entry->value : NULL;
}

void **hash_table_place(struct hash_table *table, struct bytes key)
{
	const uint64_t hash = hash_of(key);
	struct hash_entry *entry = find(table, key, hash);

	if (entry)
		return &entry->value;
	if (table->count++ == table->bucket_count)
		grow(table);
	entry = memory_new(1, sizeof(*entry) + key.size);
	entry->hash = hash;
	entry->key_size = key.size;
	memcpy(entry->key, key.data, key.size);
	insert(table, entry);
	return &entry->value;
}

bool hash_table_add(struct hash_table *table, struct bytes key)
{
	const size_t count = table->count;

	*hash_table_place(table, key) = table;
	return table->count != count;
}

void hash_table_free(struct hash_table *table, void (*free_value)(void *))
{
	for (size_t i = 0; i < table->bucket_count; i++) {
		for (struct hash_entry *entry = table->buckets[i], *next; entry; entry = next) {
			next = entry->next;
			if (free_value)
				free_value(entry->value);
			free(entry);
		}
	}
	free(table->buckets);
	*table = (struct hash_table){ 0 };
}

void hash_table_clear(struct hash_table *table)
{
	hash_table_free(table, NULL);
}
