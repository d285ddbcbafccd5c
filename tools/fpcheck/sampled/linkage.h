/* How a file's code is reached other than by its own direct calls: by names, slots and pointers. */
#pragma once

#include "elf/dynamic.h"
#include "hash_table.h"

/* A pointer that the loader fills in. Calls go through those of the offset table. */
struct slot {
	uint64_t address;
	uint64_t target;  /* in this file, if it has no name */
	const char *name; /* that the loader looks up, or NULL */
	bool names_data;
};

struct symbol_use {
	ARRAY_OF(uint64_t) definitions; /* that this file exports, one for each version */
	ARRAY_OF(uint64_t) slots;       /* those of the offset table, and other pointers */
};

struct exported {
	uint64_t address;
	const char *name;
};

/* It borrows from the image. The slots and the exports are sorted. */
struct linkage {
	struct dynamic dynamic;
	bool is_c_library; /* or its loader */
	ARRAY_OF(struct slot) slots;
	ARRAY_OF(struct exported) exports;
	ARRAY_OF(uint64_t) resolvers;   /* of indirect functions */
	ARRAY_OF(struct slot) pointers; /* outside the offset table */
	struct hash_table uses;         /* by name */
};

NEVER_NULL struct linkage *linkage_read(const struct image *image);

/* Both give NULL if there is none. */
const struct slot *linkage_slot_at(const struct linkage *linkage, uint64_t address);
const struct symbol_use *linkage_use_of(const struct linkage *linkage, const char *name);

bool linkage_is_offset_table(const struct section *section);
void linkage_free(struct linkage *linkage);
