#include "base/workers.h"

#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"

enum {
	MOST_WORKERS = 8
};

struct worker {
	pthread_t thread;
	void (*work)(void *context, unsigned worker);
	void *context;
	unsigned number;
};

/* The fourth field of /proc/loadavg: unlike the averages, it sees a `make -j` at once. */
static long other_runnable_tasks(void)
{
	AUTO_CLOSE const int descriptor = open("/proc/loadavg", O_RDONLY | O_CLOEXEC);
	char line[128] = { 0 };

	if (descriptor < 0 || read(descriptor, line, sizeof(line) - 1) <= 0)
		return 0;

	const char *field = line;
	for (unsigned skipped = 0; field && skipped < 3; skipped++)
		field = strchr(field + 1, ' ');
	return field ? strtol(field, NULL, 10) - 1 : 0;
}

static unsigned idle_processors(void)
{
	cpu_set_t allowed;

	if (sched_getaffinity(0, sizeof(allowed), &allowed) != 0)
		return 1;

	const long idle = sysconf(_SC_NPROCESSORS_ONLN) - other_runnable_tasks();
	const long usable = idle < CPU_COUNT(&allowed) ? idle : CPU_COUNT(&allowed);
	return usable < 1 ? 1 : usable > MOST_WORKERS ? MOST_WORKERS : (unsigned)usable;
}

unsigned workers_choose_count(uint64_t useful, unsigned limit)
{
	if (useful <= 1)
		return 1;
	if (limit == 0)
		limit = idle_processors();
	return useful < limit ? (unsigned)useful : limit;
}

static void *start_worker(void *argument)
{
	const struct worker *worker = argument;

	worker->work(worker->context, worker->number);
	return NULL;
}

void workers_run(unsigned count, void (*work)(void *context, unsigned worker), void *context)
{
	AUTO_FREE struct worker *workers = memory_new(count, sizeof(*workers));
	unsigned started = 1;

	for (; started < count; started++) {
		workers[started] =
			(struct worker){ .work = work, .context = context, .number = started };
		if (pthread_create(&workers[started].thread, NULL, start_worker,
				   &workers[started]) != 0)
			break;
	}
	work(context, 0);
	for (unsigned i = 1; i < started; i++)
		pthread_join(workers[i].thread, NULL);
}
