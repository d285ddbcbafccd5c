/*
 * perf copies each processor's buffer in turn, so a sample may come before the mapping that it
 * needs. Records wait here until none that is older can come.
 */
#pragma once

#include "perf/records.h"

struct waiting_record {
	uint64_t time;
	const struct perf_event_attr *event;
	struct bytes record;
};

/* Starts zeroed, but for the first. */
struct order {
	struct records *records;
	ARRAY_OF(struct waiting_record) waiting;
	size_t bytes;
	uint64_t newest;
	uint64_t newest_of_last_round;
};

/* Copies the record. All three fail if one of those that they hand on is damaged. */
bool order_add(struct order *order, const struct perf_event_attr *event, struct bytes record,
	       struct error *error);

/* perf has read every buffer once more. */
bool order_end_round(struct order *order, struct error *error);

/* Hands on the rest, and frees all. */
bool order_finish(struct order *order, struct error *error);
