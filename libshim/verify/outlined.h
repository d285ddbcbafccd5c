/* The straight pieces that a compiler cuts out of several functions to save space. */
#pragma once

#include "discover/program.h"

/* `is_called` if a call is known to lead there. A piece's unwind rows may be those of a cold part.
 */
bool outlined_is_at(const struct program *program, uint64_t address, bool is_called);
