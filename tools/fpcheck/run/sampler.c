#include "run/sampler.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "perf/registers.h"
#include "sampled/clock.h"
#include "sampled/proc.h"

enum {
	/* Half of what the kernel lets a user lock for each processor by default. */
	SMALLEST_RING = 256 << 10,
	LARGEST_RING = 8 << 20,
	/* A sample's registers, and a deep chain. */
	SAMPLE_OVERHEAD = 1 << 10,
	UNPRIVILEGED_PARANOIA = 2,
	/* PERF_FORMAT_LOST, which older headers lack. */
	FORMAT_LOST = 1 << 4,
};

static long kernel_setting(const char *name, long fallback)
{
	AUTO_FREE char *text = proc_read("sys/kernel/%s", name);

	return text ? strtol(text, NULL, 10) : fallback;
}

size_t sampler_deepest_stack(void)
{
	return (size_t)kernel_setting("perf_event_max_stack", PERF_MAX_STACK_DEPTH);
}

const char *sampler_event_name(const struct sampler *sampler)
{
	return sampler->uses_clock ? "cpu-clock" : "cycles";
}

/* Room for a second of samples, within half of the memory that this user may lock. */
static size_t choose_ring_size(const struct sampler *sampler)
{
	const uint64_t wanted = sampler->frequency * (sampler->stack_bytes + SAMPLE_OVERHEAD);
	struct rlimit limit = { 0 };
	size_t size = SMALLEST_RING;

	getrlimit(RLIMIT_MEMLOCK, &limit);
	while (size < wanted && size < LARGEST_RING &&
	       2 * size <= SMALLEST_RING + limit.rlim_cur / 2 / sampler->ring_count)
		size *= 2;
	return size;
}

static int open_event(struct sampler *sampler, int target, size_t processor)
{
	const uint64_t registers = registers_mask(registers_host_arch());
	const bool mends = sampler->stack_bytes != 0 && registers != 0;

	sampler->event = (struct perf_event_attr){
		.size = sizeof(sampler->event),
		.type = sampler->uses_clock ? PERF_TYPE_SOFTWARE : PERF_TYPE_HARDWARE,
		.config = sampler->uses_clock ? (uint64_t)PERF_COUNT_SW_CPU_CLOCK
					      : (uint64_t)PERF_COUNT_HW_CPU_CYCLES,
		.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME |
			       PERF_SAMPLE_PERIOD | PERF_SAMPLE_CALLCHAIN |
			       (mends ? PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER : 0),
		.read_format = sampler->cannot_count_losses ? 0 : FORMAT_LOST,
		.sample_regs_user = registers,
		.sample_stack_user = sampler->stack_bytes,
		.use_clockid = 1,
		.clockid = CLOCK_MONOTONIC,
		.sample_freq = sampler->frequency,
		.freq = 1,
		.disabled = sampler->starts_at_exec,
		.enable_on_exec = sampler->starts_at_exec,
		.inherit = sampler->reach == REACH_THREAD,
		.exclude_kernel = sampler->leaves_out_kernel,
		.exclude_hv = 1,
		.exclude_idle = sampler->reach != REACH_THREAD && sampler->uses_clock,
		/* Newer kernels refuse an ordinary user who merely asks for them. */
		.exclude_callchain_kernel =
			!sampler->wants_kernel_frames || sampler->leaves_out_kernel,
		.mmap = 1,
		.mmap2 = 1,
		.comm = 1,
		.comm_exec = 1,
		.task = 1,
		.sample_id_all = 1,
		.watermark = 1,
		.wakeup_watermark = (uint32_t)sampler->ring_bytes / 2,
	};

	return (int)syscall(SYS_perf_event_open, &sampler->event, target, (int)processor, -1,
			    PERF_FLAG_FD_CLOEXEC |
				    (sampler->reach == REACH_CGROUP ? PERF_FLAG_PID_CGROUP : 0));
}

static bool explain_refusal(const struct sampler *sampler, int cause, struct error *error)
{
	const long paranoia = kernel_setting("perf_event_paranoid", 0);
	const long fastest = kernel_setting("perf_event_max_sample_rate", INT32_MAX);
	const bool is_denied = cause == EACCES || cause == EPERM;

	if (is_denied && sampler->reach != REACH_THREAD)
		return FAIL(error, "sampling is not permitted: a whole system or cgroup takes "
				   "CAP_PERFMON, or kernel.perf_event_paranoid=0");
	if (sampler->reach == REACH_CGROUP && (cause == ENOENT || cause == EBADF))
		return FAIL(
			error,
			"cannot sample that cgroup: its hierarchy lacks the controller perf_event");
	if (is_denied && paranoia > UNPRIVILEGED_PARANOIA)
		return FAIL(error,
			    "sampling is not permitted: kernel.perf_event_paranoid is %ld; run "
			    "'sysctl kernel.perf_event_paranoid=2', or use CAP_PERFMON",
			    paranoia);
	if (is_denied)
		return FAIL(
			error,
			"sampling is not permitted, although kernel.perf_event_paranoid is %ld: "
			"a container needs --cap-add=PERFMON, or perf_event_open in its seccomp "
			"profile; another user's process needs CAP_PERFMON",
			paranoia);
	if (cause == EINVAL && sampler->frequency > (uint64_t)fastest)
		return FAIL(error, "%" PRIu64 " Hz is above kernel.perf_event_max_sample_rate, %ld",
			    sampler->frequency, fastest);
	if (cause == ENOSYS)
		return FAIL(error, "sampling needs a kernel with CONFIG_PERF_EVENTS, and a sandbox "
				   "that allows perf_event_open");
	return FAIL(error, "cannot sample: %s%s", strerror(cause),
		    cause == EMFILE ? "; raise 'ulimit -n'" : "");
}

/* With cores of two kinds, one counter would see only one kind. */
static bool has_mixed_cores(void)
{
	return access("/sys/bus/event_source/devices/cpu_atom", F_OK) == 0;
}

/* Finds out what this user and this machine allow. */
static int open_first_event(struct sampler *sampler, int target, size_t processor)
{
	for (;;) {
		const int event = open_event(sampler, target, processor);

		if (event >= 0 || errno == ESRCH)
			return event;
		if ((errno == EACCES || errno == EPERM) && !sampler->leaves_out_kernel)
			sampler->leaves_out_kernel = sampler->is_kernel_forbidden = true;
		else if (errno == EINVAL && !sampler->cannot_count_losses)
			sampler->cannot_count_losses = true;
		else if (!sampler->uses_clock)
			sampler->uses_clock = true;
		else
			return event;
	}
}

bool sampler_attach(struct sampler *sampler, int target, struct error *error)
{
	if (!sampler->rings) {
		sampler->ring_count = (size_t)sysconf(_SC_NPROCESSORS_CONF);
		sampler->rings = memory_new(sampler->ring_count, sizeof(*sampler->rings));
		sampler->ring_bytes = choose_ring_size(sampler);
		sampler->uses_clock |= has_mixed_cores();
	}
	/* An event that children inherit can have a buffer only if it is bound to a processor. */
	for (size_t processor = 0; processor < sampler->ring_count; processor++) {
		const int event = sampler->events.count
					  ? open_event(sampler, target, processor)
					  : open_first_event(sampler, target, processor);

		/* The thread has ended, or the processor is offline. */
		if (event < 0 && (errno == ESRCH || errno == ENODEV))
			continue;
		if (event < 0)
			return explain_refusal(sampler, errno, error);
		ARRAY_PUSH(&sampler->events, event);
		if (!ring_connect(&sampler->rings[processor], sampler->ring_bytes, event, error))
			return false;
	}
	return true;
}

void sampler_stop(const struct sampler *sampler)
{
	for (size_t i = 0; i < sampler->events.count; i++)
		ioctl(sampler->events.items[i], PERF_EVENT_IOC_DISABLE, 0);
}

size_t sampler_losses(const struct sampler *sampler)
{
	size_t losses = 0;

	for (size_t i = 0; i < sampler->events.count; i++) {
		struct {
			uint64_t count, lost;
		} values;

		if (read(sampler->events.items[i], &values, sizeof(values)) == sizeof(values))
			losses += values.lost;
	}
	return losses;
}

void sampler_wait(struct sampler *sampler, int64_t nanoseconds, const sigset_t *mask)
{
	const struct timespec limit = { nanoseconds / SECOND, nanoseconds % SECOND };
	AUTO_FREE struct pollfd *watched = memory_new(sampler->ring_count, sizeof(*watched));

	for (size_t i = 0; i < sampler->ring_count; i++) {
		const struct ring *ring = &sampler->rings[i];

		watched[i].fd = ring->control && !ring->has_ended ? ring->descriptor : -1;
		watched[i].events = POLLIN;
	}
	ppoll(watched, sampler->ring_count, &limit, mask);
	for (size_t i = 0; i < sampler->ring_count; i++)
		sampler->rings[i].has_ended |= (watched[i].revents & POLLHUP) != 0;
}

void sampler_close(struct sampler *sampler)
{
	for (size_t i = 0; i < sampler->ring_count; i++)
		ring_close(&sampler->rings[i]);
	for (size_t i = 0; i < sampler->events.count; i++)
		close(sampler->events.items[i]);
	free(sampler->events.items);
	free(sampler->rings);
}
