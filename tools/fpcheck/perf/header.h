/* What a perf.data says of itself: its events, its machine and its build ids. */
#pragma once

#include "perf/records.h"

struct recorded_event {
	struct perf_event_attr attributes;
	char *name; /* or NULL */
};

/* Starts zeroed, but for the first. */
struct perf_header {
	struct records *records;
	ARRAY_OF(struct recorded_event *) events;
	struct hash_table events_by_id;
	struct strlist build_ids; /* owns those that `records` has */
};

/* Both are as the file has them: the attributes of any version, and words. */
void perf_header_add_event(struct perf_header *header, struct bytes attributes, struct bytes ids);

/* A section after the data, or in a pipe a record. Those of no use are passed over. */
bool perf_header_needs_feature(uint64_t feature);
void perf_header_add_feature(struct perf_header *header, uint64_t feature, struct bytes bytes);

/* One or more records, each of which names a file and its build id. */
void perf_header_add_build_ids(struct perf_header *header, struct bytes bytes);

/* There must be events. */
NEVER_NULL struct recorded_event *perf_header_event_of(const struct perf_header *header,
						       struct bytes record);

void perf_header_clear(struct perf_header *header);
