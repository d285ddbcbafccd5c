/* The straight pieces that a compiler cuts out of several functions to save space. */
#pragma once

#include "verify/program.h"

bool outlined_is_at(const struct program *program, uint64_t address);
