/* What the symbols and Go's table say about places in the code, before it is merged. */
#pragma once

#include "elf/function_list.h"

/*
 * Fills `list->labels` with every such place, sorted; `size` is 0 where none is stated, and one
 * address may come many times. Fills `list->data` too.
 */
bool landmarks_read(struct function_list *list, const struct image *image,
		    const struct code_map *code, enum export_use exports, struct error *error);
