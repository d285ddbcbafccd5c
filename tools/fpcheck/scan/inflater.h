/* Reads gzip, because libarchive ignores its checksum and so takes damaged bytes as good. */
#pragma once

#include <sys/types.h>

#include "base/bytes.h"
#include "base/error.h"

struct inflater;

/* Gives the next compressed bytes, which last until the next call: none at the end. */
typedef bool inflater_source(void *context, struct bytes *input);

/* Without `is_gzip`, it is bare deflate data. */
NEVER_NULL struct inflater *inflater_open(bool is_gzip, inflater_source *source, void *context);

/* As read(). If the source fails, `error` is left alone. */
ssize_t inflater_read(struct inflater *inflater, void *buffer, size_t size, struct error *error);
void inflater_close(struct inflater *inflater);
