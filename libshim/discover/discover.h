/* Reads a program from an image: its tables, and then the functions that no table describes. */
#pragma once

#include "discover/program.h"

/*
 * Afterwards every byte of code is in a function, is stray, is padding or is declared data. For
 * ARCH_OTHER only the tables are read. Call program_clear() also if it fails.
 */
bool program_load(struct program *program, const struct image *image, struct error *error);
