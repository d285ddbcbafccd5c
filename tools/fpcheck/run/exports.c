#include "run/exports.h"

#include <stdlib.h>

#include "base/memory.h"

enum {
	PAGE_BITS = 12
};

static bool is_function(const struct symbol *symbol)
{
	return (symbol->type == STT_FUNC || symbol->type == STT_GNU_IFUNC) && symbol->section &&
	       symbol->size <= UINT32_MAX &&
	       bytes_hold(symbol->section->bytes, symbol->address - symbol->section->address,
			  symbol->size);
}

bool exports_read(struct exports *exports, const struct image *image, struct error *error)
{
	struct symbol_table *table = &exports->table;

	if (!image_section_of_type(image, SHT_SYMTAB) &&
	    !symbol_table_open(table, image, SHT_DYNSYM, error))
		return false;
	exports->first = memory_new(table->count, sizeof(*exports->first));
	exports->next = memory_new(table->count, sizeof(*exports->next));
	/* Backwards, so that the first of several names for one function is found first. */
	for (size_t i = table->count; i-- > 1;) {
		const struct symbol symbol = symbol_table_get(table, i);

		if (!is_function(&symbol))
			continue;

		uint32_t *first = &exports->first[(symbol.address >> PAGE_BITS) % table->count];
		exports->next[i] = *first;
		*first = (uint32_t)i;
		if (symbol.size > exports->largest_size)
			exports->largest_size = symbol.size;
	}
	return true;
}

/* A function that holds `address`, and starts at most `reach` before it. */
static struct function find(const struct exports *exports, uint64_t address, uint64_t reach)
{
	const uint64_t lowest = address > reach ? address - reach : 0;

	for (uint64_t page = lowest >> PAGE_BITS;
	     exports->table.count && page <= address >> PAGE_BITS; page++) {
		for (uint32_t i = exports->first[page % exports->table.count]; i;
		     i = exports->next[i]) {
			const struct symbol symbol = symbol_table_get(&exports->table, i);

			if (symbol.address >= lowest && address - symbol.address < symbol.size)
				return (struct function){
					.address = symbol.address,
					.name = symbol.name,
					.size = (uint32_t)symbol.size,
					.flags = FUNCTION_CALLED | FUNCTION_SIZED | FUNCTION_GLOBAL,
				};
		}
	}
	return (struct function){ 0 };
}

const char *exports_name_at(const struct exports *exports, uint64_t address)
{
	return find(exports, address, 0).name;
}

struct function exports_find(const struct exports *exports, uint64_t address)
{
	return find(exports, address, exports->largest_size);
}

void exports_clear(struct exports *exports)
{
	free(exports->first);
	free(exports->next);
}
