#include "run/drain.h"

#include <stdlib.h>

#include "sampled/clock.h"
#include "sampled/proc.h"

/* The kernel's records know nothing of time namespaces, but our clock does. */
static int64_t namespace_offset(void)
{
	AUTO_FREE char *offsets = proc_read("self/timens_offsets");
	char *line = offsets ? strstr(offsets, "monotonic") : NULL;

	if (!line)
		return 0;

	const int64_t seconds = strtoll(line + strlen("monotonic"), &line, 10);
	return seconds * SECOND + strtoll(line, NULL, 10);
}

struct first {
	struct bytes record;
	uint64_t time;
};

static struct first timed(const struct sampler *sampler, struct bytes record)
{
	return (struct first){ record, record.size ? record_time(&sampler->event, record) : 0 };
}

/* `count` if all are empty. */
static size_t find_oldest(const struct first *firsts, size_t count)
{
	size_t oldest = count;

	for (size_t i = 0; i < count; i++) {
		if (firsts[i].record.size &&
		    (oldest == count || firsts[i].time < firsts[oldest].time))
			oldest = i;
	}
	return oldest;
}

void drain_rings(struct sampler *sampler, struct records *records)
{
	struct ring *rings = sampler->rings;
	const size_t count = sampler->ring_count;
	AUTO_FREE struct first *firsts = memory_new(count, sizeof(*firsts));
	uint64_t newest = 0;

	for (size_t i = 0; i < count; i++) {
		const uint64_t time = timed(sampler, ring_last(&rings[i])).time;

		newest = time > newest ? time : newest;
	}
	/* The mappings that those samples need were written before them, and are there by now. */
	for (size_t i = 0; i < count; i++)
		firsts[i] = timed(sampler, ring_first(&rings[i]));
	records->clock_offset =
		clock_now(CLOCK_REALTIME) - clock_now(CLOCK_MONOTONIC) + namespace_offset();
	modules_start_round(&records->profile->tasks.points.modules);
	for (size_t i; (i = find_oldest(firsts, count)) < count && firsts[i].time <= newest;) {
		AUTO(error_clear) struct error never_from_the_kernel = { 0 };

		records_take(records, &sampler->event, firsts[i].record, &never_from_the_kernel);
		ring_drop(&rings[i], firsts[i].record);
		firsts[i] = timed(sampler, ring_first(&rings[i]));
	}
}
