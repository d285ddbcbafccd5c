#include "look/seen_files.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "process/cache.h"

void seen_files_open(struct seen_files *seen, const char *key)
{
	AUTO(error_clear) struct error absent = { 0 };
	AUTO_FREE char *cache = cache_directory();

	seen->path = cache ? text_format("%s/seen-%016" PRIx64, cache, text_hash(key)) : NULL;
	seen->is_first = !seen->path || !mapped_file_open(&seen->before, seen->path, &absent);
}

static uint64_t hash_file(const char *path, const struct stat *status)
{
	const uint64_t changed =
		(uint64_t)status->st_ctim.tv_sec << 30 | (uint64_t)status->st_ctim.tv_nsec;

	return bytes_hash((struct bytes){ (const uint8_t *)path, strlen(path) }, changed) +
	       (uint64_t)status->st_size;
}

static int compare_hashes(const void *left, const void *right)
{
	return (load_u64(left) > load_u64(right)) - (load_u64(left) < load_u64(right));
}

bool seen_files_keep(struct seen_files *seen, const char *path, const struct stat *status)
{
	const struct bytes before = seen->before.bytes;
	const uint64_t hash = hash_file(path, status);

	if (before.size == 0 ||
	    !bsearch(&hash, before.data, before.size / sizeof(hash), sizeof(hash), compare_hashes))
		return false;
	ARRAY_PUSH(&seen->now, hash);
	return true;
}

void seen_files_add(struct seen_files *seen, const char *path, const struct stat *status)
{
	ARRAY_PUSH(&seen->now, hash_file(path, status));
}

void seen_files_save(struct seen_files *seen)
{
	const struct bytes before = seen->before.bytes;
	const size_t size = seen->now.count * sizeof(*seen->now.items);

	if (size)
		qsort(seen->now.items, seen->now.count, sizeof(*seen->now.items), compare_hashes);
	if (seen->path && (seen->is_first || size != before.size ||
			   (size && memcmp(seen->now.items, before.data, size) != 0)))
		file_replace(seen->path, seen->now.items, size);
}

void seen_files_close(struct seen_files *seen)
{
	free(seen->path);
	mapped_file_close(&seen->before);
	free(seen->now.items);
}
