/* The functions that the dynamic loader and the C runtime call: entry point and constructors. */
#pragma once

#include "discover/program.h"

/* Gives only their addresses and flags. The caller frees `items`. */
struct functions startup_find(const struct program *program);
