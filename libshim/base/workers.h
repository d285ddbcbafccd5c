/* Runs one function on several threads. */
#pragma once

#include <stdint.h>

/*
 * How many workers to use for work that could keep `useful` of them busy: at least one, and at
 * most `limit`. With a limit of 0, as many as there are idle processors, up to eight.
 */
unsigned workers_choose_count(uint64_t useful, unsigned limit);

/*
 * Calls `work` with worker numbers from 0 and waits for all. The workers must take their tasks
 * from a shared queue, because fewer run if threads cannot be made.
 */
void workers_run(unsigned count, void (*work)(void *context, unsigned worker), void *context);
