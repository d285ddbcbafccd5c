/* The code that a running process has mapped. */
#pragma once

#include <sys/types.h>

#include "base/memory.h"
#include "sampled/mapping.h"

/* Starts zeroed. The mappings borrow from the text. */
struct proc_maps {
	ARRAY_OF(struct mapping) mappings;
	char *text;
};

/* On failure, errno is set. */
bool proc_maps_read(struct proc_maps *maps, pid_t pid);
void proc_maps_clear(struct proc_maps *maps);
