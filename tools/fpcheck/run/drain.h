/* Each processor has a buffer of its own, so their records are taken in order of time. */
#pragma once

#include "perf/records.h"
#include "run/sampler.h"

/* Hands on all that the sampler's buffers hold at the time of the call. */
void drain_rings(struct sampler *sampler, struct records *records);
