/* Whole reads and writes of descriptors, which may be pipes. On failure, errno has the cause. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

/* Reads to the end and adds a NUL. Returns NULL on failure; the caller frees the rest. */
char *file_read_all(int descriptor, size_t *size);

/* The same for a path, also one in /proc, which cannot be mapped. */
char *file_read_path(const char *path, size_t *size);

bool file_write_all(int descriptor, const void *data, size_t size);

/* Through a draft beside it, so that a reader finds either the old content or the new. */
bool file_replace(const char *path, const void *data, size_t size);

/* A file in memory that holds `data`, open at its start and closed on exec; or -1. */
int file_in_memory(const void *data, size_t size);

/* For a file found above the working directory: root, this user, or that directory's owner. */
bool file_owner_is_trusted(uid_t owner);
