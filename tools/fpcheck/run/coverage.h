/* What is sampled besides, or instead of, a command that we start. */
#pragma once

#include "run/sampler.h"
#include "sampled/proc.h"
#include "stacks/profile.h"

/* Starts zeroed, but for at most one of the first three. */
struct coverage {
	struct ids pids;
	const char *cgroup; /* as the user has named it */
	bool is_system_wide;

	char *cgroup_directory;
	struct ids family; /* the pids and their descendants */
	struct cpu_time at_start;
};

static inline bool coverage_is_wide(const struct coverage *coverage)
{
	return coverage->cgroup || coverage->is_system_wide;
}

/* Starts to sample, and gives the profile what is running already. */
bool coverage_attach(struct coverage *coverage, struct sampler *sampler, struct profile *profile,
		     struct error *error);

/* False once all the pids have ended. */
bool coverage_is_running(const struct coverage *coverage);

/* Since it was attached. `time` stays as it is if that cannot be told any more. */
void coverage_measure(const struct coverage *coverage, struct cpu_time *time);

void coverage_clear(struct coverage *coverage);
