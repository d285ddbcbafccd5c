/* Which input each range of code came from, by the -Map file of bfd, gold, lld or mold. */
#pragma once

#include <stdint.h>

#include "base/memory.h"
#include "elf/image.h"

struct map_range {
	uint64_t address;
	uint64_t size;
	const char *input;   /* "x.o" or "libx.a(x.o)" */
	const char *section; /* of that input */
};

struct map_symbol {
	uint64_t address;
	const char *name; /* demangled; GNU ld and gold list only global ones */
};

struct link_map {
	ARRAY_OF(struct map_range) ranges;   /* by address */
	ARRAY_OF(struct map_symbol) symbols; /* likewise */
	/* Inputs, first mentioned in the order of the command. One without code may be missing. */
	ARRAY_OF(const char *) inputs;
};

/* Cuts `text` up and points into it. `output` says which sections hold code. */
void link_map_parse(struct link_map *map, char *text, const struct image *output);
const struct map_range *link_map_find(const struct link_map *map, uint64_t address);
void link_map_clear(struct link_map *map);
