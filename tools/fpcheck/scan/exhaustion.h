/* Makes running out of memory an error of one file, and not the end of the run. */
#pragma once

#include "base/error.h"

#define OUT_OF_MEMORY "out of memory"

/* Whether the process has a limit, under which allocations fail before the kernel ends it. */
bool exhaustion_is_possible(void);

/* Call it once. */
void exhaustion_prepare(void);

/*
 * Runs `work`, which is abandoned if memory runs out, and whose allocations are then lost. If it
 * may start threads that is not safe, and the process ends with a message that has `name`.
 */
void exhaustion_guard(void (*work)(void *context), void *context, const char *name,
		      bool starts_threads, struct error *error);
