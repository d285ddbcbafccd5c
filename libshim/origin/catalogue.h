/* What the matching of symbols needs of an input, read while the linker still runs. */
#pragma once

#include "base/mapped_file.h"
#include "origin/material.h"

/* A function that an object defines. */
struct definition {
	uint64_t key;    /* see symbol_index.h */
	uint32_t symbol; /* its index in the object */
	bool is_global;
};

struct definitions {
	struct definition *items;
	size_t count;
	size_t capacity;
};

struct catalogue_member {
	struct bytes bytes; /* empty unless the code was kept */
	size_t definitions_end;
};

struct catalogue {
	struct input_file input;
	bool is_archive;
	bool has_lto;
	struct mapped_file file;
	ARRAY_OF(struct catalogue_member) members;
	struct definitions definitions;
	struct origins origins; /* one for each member */
};

/* Appends those of the object. */
void definitions_add(struct definitions *definitions, const struct object *object,
		     bool ignores_sizes);

/* Only archives that are not thin, and the toolchain's objects, get members. */
void catalogue_open(struct catalogue *catalogue, const struct places *places, const char *path,
		    bool keeps_code);
void catalogue_close(struct catalogue *catalogue);
