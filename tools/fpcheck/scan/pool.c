#include "scan/pool.h"

#include <stdlib.h>

#include "base/workers.h"

enum {
	MOST_WAITING_BYTES = 64 << 20
};

static void verify(const struct pool *pool, struct binary binary, bool is_reading)
{
	const struct bytes bytes = { binary.data, binary.size };
	struct checker checker = *pool->checker;

	/* More threads would take time from the one that decompresses, which all wait for. */
	if (is_reading)
		checker.options.threads = 1;
	if (binary.digests)
		binary.content->digests = digests_of(bytes, binary.digests);
	content_check(binary.content, &checker,
		      (struct check_input){ .place = binary.place, .bytes = bytes });
	free(binary.data);
}

void pool_submit(struct pool *pool, struct binary binary)
{
	pthread_mutex_lock(&pool->lock);

	const bool has_room = pool->waiting_bytes < MOST_WAITING_BYTES;
	if (has_room) {
		ARRAY_PUSH(&pool->waiting, binary);
		pool->waiting_bytes += binary.size;
		pthread_cond_signal(&pool->changed);
	}
	pthread_mutex_unlock(&pool->lock);
	if (!has_room)
		verify(pool, binary, true);
}

/* Called with the lock, which it gives up while it works. False when all is done. */
static bool work_once(struct pool *pool)
{
	if (pool->waiting.count) {
		const struct binary binary = pool->waiting.items[--pool->waiting.count];
		const bool is_reading = pool->running_tasks != 0;

		pool->waiting_bytes -= binary.size;
		pthread_mutex_unlock(&pool->lock);
		verify(pool, binary, is_reading);
		pthread_mutex_lock(&pool->lock);
	} else if (pool->next_task < pool->task_count) {
		const size_t index = pool->next_task++;

		pool->running_tasks++;
		pthread_mutex_unlock(&pool->lock);
		pool->task(pool, pool->context, index);
		pthread_mutex_lock(&pool->lock);
		if (--pool->running_tasks == 0)
			pthread_cond_broadcast(&pool->changed);
	} else if (pool->running_tasks) {
		/* NOLINTNEXTLINE(bugprone-spuriously-wake-up-functions,cert-con*): work() loops */
		pthread_cond_wait(&pool->changed, &pool->lock);
	} else {
		return false;
	}
	return true;
}

static void work(void *context, unsigned worker)
{
	struct pool *pool = context;

	(void)worker;
	pthread_mutex_lock(&pool->lock);
	while (work_once(pool))
		continue;
	pthread_mutex_unlock(&pool->lock);
}

void pool_run(struct pool *pool, uint64_t total_size)
{
	progress_start(&pool->progress, total_size);
	pthread_mutex_init(&pool->lock, NULL);
	pthread_cond_init(&pool->changed, NULL);
	pool->utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
	workers_run(workers_count_processors(), work, pool);
	if (pool->utf8)
		freelocale(pool->utf8);
	pthread_cond_destroy(&pool->changed);
	pthread_mutex_destroy(&pool->lock);
	free(pool->waiting.items);
	progress_finish(&pool->progress);
}
