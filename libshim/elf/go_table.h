/* The table of functions that Go keeps for its runtime, which survives stripping. Go 1.18 on. */
#pragma once

#include <stdint.h>

#include "elf/image.h"

enum go_origin {
	GO_ORDINARY,
	GO_LIBRARY_ASSEMBLY, /* of the runtime or the standard library */
	GO_FOREIGN,          /* from an object that Go's linker took in */
	GO_GENERATED,        /* a wrapper that has no source */
};

struct go_function {
	uint64_t address;
	uint64_t size;
	const char *name;
	enum go_origin origin;
};

struct go_table {
	uint64_t count;
	uint64_t text_start;
	bool has_start_lines;
	struct bytes names, units, files, values, functions;
	const char *library_root; /* not terminated */
	size_t library_root_length;
};

/* Parses the table in `bytes`. Its own header may leave `text_start` 0. */
bool go_table_parse(struct go_table *table, struct bytes bytes, struct error *error);

/* Finds and parses an image's table. A file with no Go in it has a `count` of 0. */
bool go_table_read(struct go_table *table, const struct image *image, struct error *error);

bool go_table_get(const struct go_table *table, uint64_t index, struct go_function *function,
		  struct error *error);
