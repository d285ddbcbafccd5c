/* The functions above which a stack holds nothing of the program's. */
#pragma once

#include "discover/program.h"

/* Whether it is main, or code that starts a process, a thread or a goroutine. */
bool thread_entry_is(const struct program *program, const struct function *function);
