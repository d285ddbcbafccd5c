/* Finds the functions in the code that no table gives a size for. */
#pragma once

#include "verify/program.h"

/* Afterwards every byte of code is in a function, is stray, is padding or is declared data. */
void gaps_fill(struct program *program);
