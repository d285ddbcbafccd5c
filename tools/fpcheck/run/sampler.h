/* Samples user-space stacks with perf_event_open(), for which the kernel follows frame pointers. */
#pragma once

#include <poll.h>
#include <sys/types.h>

#include "run/ring.h"

enum reach {
	REACH_THREAD, /* with all that it starts from now on */
	REACH_CGROUP,
	REACH_SYSTEM,
};

/* Starts zeroed, but for the first six. */
struct sampler {
	enum reach reach;
	bool wants_kernel_frames;
	uint64_t frequency;
	uint32_t stack_bytes; /* to copy at each sample, for mending; a multiple of 8 */
	bool starts_at_exec;
	bool leaves_out_kernel; /* also set if time in the kernel may not be sampled */
	bool is_kernel_forbidden;
	bool uses_clock;          /* there is no counter of cycles */
	bool cannot_count_losses; /* before Linux 6.0 */
	struct perf_event_attr event;
	struct ring *rings;
	size_t ring_count;
	size_t ring_bytes;
	ARRAY_OF(int) events;
};

/* `target` is a thread, the descriptor of a cgroup, or -1. A thread that has ended is no error. */
bool sampler_attach(struct sampler *sampler, int target, struct error *error);

/* Takes no more samples. */
void sampler_stop(const struct sampler *sampler);

/* The records that found no room. A buffer that stays full to the end does not tell of them. */
size_t sampler_losses(const struct sampler *sampler);

/* Waits until a buffer fills, a signal comes or the time is up. `mask` is as for ppoll(). */
void sampler_wait(struct sampler *sampler, int64_t nanoseconds, const sigset_t *mask);

const char *sampler_event_name(const struct sampler *sampler);

/* kernel.perf_event_max_stack */
size_t sampler_deepest_stack(void);

void sampler_close(struct sampler *sampler);
