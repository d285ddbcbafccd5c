#include "base/workers.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/memory.h"

enum {
	MOST_WORKERS = 8,
	SECOND = 1000000000,
	FIRST_PAUSE = SECOND / 2000,
	LONGEST_PAUSE = SECOND / 200,
};

struct team {
	struct workers workers;
	void (*work)(void *context, unsigned worker);
	void *context;
	sem_t moved;    /* the newest worker has its processors, and may start */
	sem_t finished; /* one worker has, so no task is left for another */
};

struct worker {
	struct team *team;
	unsigned number;
};

/* The fourth field of /proc/loadavg: unlike the averages, it sees a `make -j` at once. */
static long runnable_tasks(void)
{
	AUTO_CLOSE const int descriptor = open("/proc/loadavg", O_RDONLY | O_CLOEXEC);
	char line[128] = { 0 };

	if (descriptor < 0 || read(descriptor, line, sizeof(line) - 1) <= 0)
		return 0;

	const char *field = line;
	for (unsigned skipped = 0; field && skipped < 3; skipped++)
		field = strchr(field + 1, ' ');
	return field ? strtol(field, NULL, 10) : 0;
}

/* One look is not enough: a linker that has just ended may still be tidying up. */
static bool wait_for_idle_processor(struct team *team)
{
	const long processors = sysconf(_SC_NPROCESSORS_ONLN);
	struct timespec until;

	for (long pause = FIRST_PAUSE; runnable_tasks() > processors;
	     pause += pause < LONGEST_PAUSE ? FIRST_PAUSE : 0) {
		clock_gettime(CLOCK_REALTIME, &until);
		until.tv_sec += (until.tv_nsec + pause) / SECOND;
		until.tv_nsec = (until.tv_nsec + pause) % SECOND;
		if (sem_timedwait(&team->finished, &until) == 0)
			return false;
	}
	return true;
}

unsigned workers_count_processors(void)
{
	cpu_set_t allowed;

	return sched_getaffinity(0, sizeof(allowed), &allowed) == 0 ? (unsigned)CPU_COUNT(&allowed)
								    : 1;
}

struct workers workers_choose(uint64_t useful, unsigned limit)
{
	if (useful <= 1)
		return (struct workers){ .count = 1 };

	const unsigned most = limit ? limit : workers_count_processors();
	if (limit == 0 && useful > MOST_WORKERS)
		useful = MOST_WORKERS;
	return (struct workers){ useful < most ? (unsigned)useful : most, limit == 0 };
}

/* The kernel may queue a new thread behind its creator, for longer than a small job takes. */
static void move_elsewhere(pthread_t thread)
{
	cpu_set_t allowed;

	if (sched_getaffinity(0, sizeof(allowed), &allowed) != 0)
		return;

	cpu_set_t others = allowed;
	CPU_CLR((size_t)sched_getcpu(), &others);
	pthread_setaffinity_np(thread, sizeof(others), &others);
	pthread_setaffinity_np(thread, sizeof(allowed), &allowed);
}

/* Each worker starts the next, so at most one is waiting. */
static void *run_worker(void *argument)
{
	const struct worker *worker = argument;
	struct team *team = worker->team;
	struct worker next = { team, worker->number + 1 };
	pthread_t thread;

	if (worker->number != 0)
		TEMP_FAILURE_RETRY(sem_wait(&team->moved));
	/* For the second, a pause would take as long as its share of a small check. */
	if (worker->number > 1 && team->workers.wait_for_idle && !wait_for_idle_processor(team))
		return NULL;

	const bool has_next = next.number < team->workers.count &&
			      pthread_create(&thread, NULL, run_worker, &next) == 0;
	if (has_next) {
		move_elsewhere(thread);
		sem_post(&team->moved);
	}
	team->work(team->context, worker->number);
	sem_post(&team->finished);
	if (has_next)
		pthread_join(thread, NULL);
	return NULL;
}

void workers_run(struct workers workers, void (*work)(void *context, unsigned worker),
		 void *context)
{
	struct team team = { .workers = workers, .work = work, .context = context };

	sem_init(&team.moved, 0, 0);
	sem_init(&team.finished, 0, 0);
	run_worker(&(struct worker){ &team, 0 });
	sem_destroy(&team.finished);
	sem_destroy(&team.moved);
}
