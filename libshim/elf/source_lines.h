/* File and line of an address, from debug info. It is read on the first look-up. */
#pragma once

#include <stdint.h>

#include "elf/image.h"

struct source_lines;

struct source_line {
	const char *file; /* NULL without debug info; lasts as long as the source_lines */
	int line;
};

NEVER_NULL struct source_lines *source_lines_open(const struct image *image);
struct source_line source_lines_find(struct source_lines *lines, uint64_t address);
void source_lines_close(struct source_lines **lines);
