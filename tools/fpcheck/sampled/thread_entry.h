/* The functions above which a stack holds nothing of the program's. */
#pragma once

#include "discover/program.h"

/* Whether it starts a process, a thread or a goroutine. See also stacks/bottom.h. */
bool thread_entry_is(const struct program *program, const struct function *function);
