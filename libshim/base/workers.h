/* Runs one function on several threads. */
#pragma once

#include <stdint.h>

/* How many processors this process may run on. */
unsigned workers_count_processors(void);

/*
 * For work that could keep `useful` workers busy: at least one, and at most `limit`. A limit of 0
 * stands for the number of processors, up to eight.
 */
unsigned workers_choose(uint64_t useful, unsigned limit);

/*
 * Calls `work` with worker numbers from 0 and waits for all. The workers must take their tasks
 * from a shared queue, because fewer may run.
 */
void workers_run(unsigned count, void (*work)(void *context, unsigned worker), void *context);
