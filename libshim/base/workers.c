#include "base/workers.h"

#include <pthread.h>
#include <sched.h>

#include "base/memory.h"

enum {
	MOST_WORKERS = 8
};

struct worker {
	void (*work)(void *context, unsigned worker);
	void *context;
	unsigned number;
	pthread_t thread;
};

unsigned workers_count_processors(void)
{
	cpu_set_t allowed;

	return sched_getaffinity(0, sizeof(allowed), &allowed) == 0 ? (unsigned)CPU_COUNT(&allowed)
								    : 1;
}

unsigned workers_choose(uint64_t useful, unsigned limit)
{
	if (useful <= 1)
		return 1;

	const unsigned most = limit ? limit : workers_count_processors();
	if (limit == 0 && useful > MOST_WORKERS)
		useful = MOST_WORKERS;
	return useful < most ? (unsigned)useful : most;
}

static void *run_worker(void *argument)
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
		struct worker *worker = &workers[started];

		*worker = (struct worker){ .work = work, .context = context, .number = started };
		if (pthread_create(&worker->thread, NULL, run_worker, worker) != 0)
			break;
	}
	work(context, 0);
	while (--started > 0)
		pthread_join(workers[started].thread, NULL);
}
