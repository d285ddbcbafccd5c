/* A pprof profile that is being mended. It is kept whole, so that it loses nothing. */
#pragma once

#include "pprof/profile.pb-c.h"
#include "stacks/profile.h"

enum {
	LARGEST_PPROF = 256 << 20
};

/* A frame that was put back. */
struct insertion {
	size_t sample;
	size_t before; /* an index among that sample's locations */
	const struct point *point;
};

/* Starts zeroed. */
struct original {
	Pprof__Profile *message;
	const char *counted; /* the name of the value that counts as samples */
	bool is_unwound;
	ARRAY_OF(struct insertion) insertions; /* in order */
	const struct point **points; /* for each location, or NULL if it is in no sample */
};

/* `bytes` is not compressed. `type` names the value to count, or is NULL for the first count. */
bool original_read(struct original *original, struct bytes bytes, const char *type,
		   struct profile *profile, struct provenance *provenance, struct error *error);

/* The mapping that holds a point and its address there; or NULL. */
const Pprof__Mapping *original_place_of(const struct original *original, const struct point *point,
					uint64_t *address);

void original_clear(struct original *original);
