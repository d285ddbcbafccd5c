/* What /proc says of a process. */
#pragma once

#include <stdint.h>
#include <sys/types.h>

#include "base/strlist.h"

struct process_facts {
	pid_t parent;
	pid_t group;
	uint64_t start_time; /* in ticks since the machine started */
	bool has_ended;
};

bool process_facts_read(pid_t pid, struct process_facts *facts);

/* Appends the first `most` words of its command line. */
void process_facts_command(pid_t pid, size_t most, struct strlist *words);
