/* One list of functions, merged from the symbols, the unwind tables and Go's table. */
#pragma once

#include <stdint.h>

#include "elf/function_list.h"

bool function_list_read(struct function_list *list, const struct image *image,
			const struct code_map *code, const struct eh_frame *unwind,
			enum export_use exports, struct error *error);
void function_list_clear(struct function_list *list);

/* The function that holds `address`, or NULL. */
const struct function *function_list_find(const struct function_list *list, uint64_t address);

static inline uint64_t function_end(const struct function *function)
{
	return function->address + function->size;
}

/*
 * Compilers type their cold parts as functions, so with no FDE only the name tells them apart.
 * Go's linker may give one the name of its section.
 */
bool function_is_cold_by_name(const struct function *function);

/* Whether the function is known to start as calls leave it, with no frame of its own yet. */
bool function_starts_at_entry(const struct function *function);
