/*
 * The files that the last look in a directory has dealt with. A time would not do, since files keep
 * theirs when their directory is moved in, and a file server has a clock of its own.
 */
#pragma once

#include <sys/stat.h>

#include "base/mapped_file.h"
#include "base/memory.h"

struct seen_files {
	char *path; /* in the cache; or NULL */
	bool is_first;
	struct mapped_file before; /* sorted hashes of each file's path and status */
	ARRAY_OF(uint64_t) now;
};

/* There is one list for each key. If it is lost, the files are only looked at again. */
void seen_files_open(struct seen_files *seen, const char *key);

/* Whether the file was seen before, as it is. It then stays on the list. */
bool seen_files_keep(struct seen_files *seen, const char *path, const struct stat *status);

void seen_files_add(struct seen_files *seen, const char *path, const struct stat *status);

/* Stores those that were kept or added. */
void seen_files_save(struct seen_files *seen);

void seen_files_close(struct seen_files *seen);
