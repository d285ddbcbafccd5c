/* The kernel's records, from a ring buffer or a file, as <linux/perf_event.h> describes them. */
#pragma once

#include <linux/perf_event.h>

#include "stacks/profile.h"

/* As perf calls the kernel's own file. */
#define KERNEL_NAME "[kernel.kallsyms]"

/* Starts zeroed, but for the first three. */
struct records {
	struct profile *profile;
	struct provenance *provenance; /* of a recording; NULL for running processes */
	int64_t clock_offset;          /* for those, from the records' clock to real time */
	struct map build_ids;          /* by path, from a recording's list; empty if it has two */
	bool has_user_stacks;          /* some sample had one */
	struct addresses room;
};

/* A record begins with its header, is as long as that says, and is aligned for words. */
static inline struct perf_event_header record_header(struct bytes record)
{
	struct perf_event_header header;

	memcpy(&header, record.data, sizeof(header));
	return header;
}

/* Both are 0 if the event's records do not tell. */
uint64_t record_time(const struct perf_event_attr *event, struct bytes record);
uint64_t record_event_id(const struct perf_event_attr *event, struct bytes record);

/* Hands it to the profile. Records of no use are passed over. */
bool records_take(struct records *records, const struct perf_event_attr *event, struct bytes record,
		  struct error *error);

void records_clear(struct records *records);
