/* Shares out the files on disk among all processors, and with them the binaries found inside. */
#pragma once

#include <locale.h>
#include <pthread.h>

#include "scan/content.h"
#include "scan/progress.h"

/* It owns `data`. */
struct binary {
	struct content *content;
	const char *place;
	uint8_t *data;
	size_t size;
	unsigned digests; /* that its content is to get */
};

/* Starts zeroed, but for the first two. */
struct pool {
	const struct checker *checker;
	struct needs needs;
	locale_t utf8; /* NULL if the system has none */
	struct progress_bar progress;
	void (*task)(struct pool *pool, void *context, size_t index);
	void *context;
	size_t task_count;

	pthread_mutex_t lock; /* guards the rest */
	pthread_cond_t changed;
	ARRAY_OF(struct binary) waiting;
	size_t waiting_bytes;
	size_t next_task;
	size_t running_tasks;
};

/*
 * Calls `task` for each index below `task_count`, and verifies all that those submit. The tasks
 * advance the progress by `total_size` in all.
 */
void pool_run(struct pool *pool, uint64_t total_size);

/* For a task. With too much waiting it does the work itself, which bounds the memory in use. */
void pool_submit(struct pool *pool, struct binary binary);
