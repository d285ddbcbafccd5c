/*
 * Finds a stripped file's dynamic symbols by address. libLLVM has 40,000, and to sort them would
 * cost a fifth of a short run. Here each is only chained to the others of its page.
 */
#pragma once

#include "elf/function_list.h"
#include "elf/symbols.h"

/* Starts zeroed. The chains hold indices of symbols, and end with 0. */
struct exports {
	struct symbol_table table;
	uint32_t *first; /* by page, modulo the number of symbols */
	uint32_t *next;
	uint64_t largest_size;
};

/* Finds none in a file that has a full symbol table. */
bool exports_read(struct exports *exports, const struct image *image, struct error *error);

/* The name of the function that starts at `address`, or NULL. */
const char *exports_name_at(const struct exports *exports, uint64_t address);

/* The function that holds `address`. Its size is 0 if there is none. */
struct function exports_find(const struct exports *exports, uint64_t address);

void exports_clear(struct exports *exports);
