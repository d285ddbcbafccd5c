/* A regular file, mapped and not copied. */
#pragma once

#include <stdbool.h>

#include "base/bytes.h"
#include "base/error.h"

struct mapped_file {
	struct bytes bytes;
	void *mapping;
};

/* The error gives the cause alone; the caller knows how to name the file. */
bool mapped_file_open(struct mapped_file *file, const char *path, struct error *error);
void mapped_file_close(struct mapped_file *file);

/* A copy that ends in NUL, without a byte order mark; or NULL. The caller frees it. */
char *mapped_file_read_text(const char *path);
