/* The kernel's records. Each processor has a buffer of its own, so they are taken in order of time.
 */
#pragma once

#include <linux/perf_event.h>

#include "run/ring.h"
#include "stacks/profile.h"

/* What the records must be asked to hold, and the clock that they must use. */
#define RECORD_FIELDS (PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_CALLCHAIN)
#define RECORD_FIELDS_TO_MEND (PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER)
#define RECORD_CLOCK CLOCK_MONOTONIC

/* Hands the profile all that the rings hold at the time of the call. */
void records_drain(struct ring *rings, size_t count, struct profile *profile);
