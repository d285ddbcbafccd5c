/* Runs one function on several threads. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct workers {
	unsigned count;     /* at most */
	bool wait_for_idle; /* each after the second starts only once a processor is idle */
};

/*
 * For work that could keep `useful` workers busy: at least one, and at most `limit`. With a limit
 * of 0, up to eight, and more than two only on processors that are idle.
 */
struct workers workers_choose(uint64_t useful, unsigned limit);

/* How many this process may run on. */
unsigned workers_count_processors(void);

/*
 * Calls `work` with worker numbers from 0 and waits for all. The workers must take their tasks
 * from a shared queue, because fewer may run.
 */
void workers_run(struct workers workers, void (*work)(void *context, unsigned worker),
		 void *context);
