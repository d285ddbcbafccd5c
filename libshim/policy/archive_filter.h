/*
 * Rules out the members of an archive that a link did not use, from the archive's index alone.
 * Most of libc.a is such, and opening each member would cost more than the check itself.
 */
#pragma once

#include <stdbool.h>

#include "base/bytes.h"
#include "base/memory.h"

typedef bool symbol_test(const void *context, const char *name);

/* Members go by their size, since a false match only costs time. Zeroed, it admits all. */
struct archive_filter {
	ARRAY_OF(uint64_t) sizes;
	bool has_index;
};

/* Admits the members that define a symbol for which `is_linked` holds. */
void archive_filter_open(struct archive_filter *filter, struct bytes archive,
			 symbol_test *is_linked, const void *context);
bool archive_filter_admits(const struct archive_filter *filter, struct bytes member);
void archive_filter_close(struct archive_filter *filter);
