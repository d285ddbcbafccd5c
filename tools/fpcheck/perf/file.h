/* Reads a perf.data, as `perf record` writes it to a file or to a pipe, with or without -z. */
#pragma once

#include <stdio.h>

#include "stacks/profile.h"

/* Starts zeroed, but for the first three. */
struct perf_file {
	struct profile *profile;
	struct provenance *provenance;
	const char *wanted_event; /* NULL for the first that has samples */

	char *event;        /* the name of the one that was read; the caller frees it */
	uint64_t frequency; /* 0 if its period is fixed */
	bool is_clock;      /* its periods are nanoseconds */
	bool excludes_kernel;
	bool has_stack_bytes;
	size_t other_samples; /* of other events */
};

/* By their first 16 bytes. Only a file of the second kind can be read without seeking. */
bool perf_file_has_magic(struct bytes head);
bool perf_file_is_piped(struct bytes head);

/* After a failure, the profile holds what came before the damage. */
bool perf_file_read(struct perf_file *file, FILE *input, struct error *error);
