#include "origin/aliases.h"

#include <stdlib.h>

#include "base/sorted.h"

static bool add_symbols(struct aliases *aliases, const struct image *image, struct error *error)
{
	const uint32_t type = image_section_of_type(image, SHT_SYMTAB) ? SHT_SYMTAB : SHT_DYNSYM;
	struct symbol_table table;

	if (!symbol_table_open(&table, image, type, error))
		return false;
	ARRAY_RESERVE(&aliases->symbols, aliases->symbols.count + table.count);
	for (size_t i = 0; i < table.count; i++) {
		const struct symbol symbol = symbol_table_get(&table, i);

		if (symbol_names_code(&symbol))
			ARRAY_PUSH(&aliases->symbols, symbol);
	}
	return true;
}

bool aliases_open(struct aliases *aliases, const struct image *image, struct error *error)
{
	const struct image *debug = image_debug_symbols(image);

	*aliases = (struct aliases){ 0 };
	if (!add_symbols(aliases, image, error) || (debug && !add_symbols(aliases, debug, error)))
		return false;
	SORT_BY_ADDRESS(&aliases->symbols);
	aliases->names = memory_new(aliases->symbols.count + 1, sizeof(*aliases->names));
	for (size_t i = 0; i < aliases->symbols.count; i++)
		aliases->names[i] = aliases->symbols.items[i].name;
	return true;
}

void aliases_close(struct aliases *aliases)
{
	free(aliases->symbols.items);
	free(aliases->names);
	*aliases = (struct aliases){ 0 };
}

struct alias_range aliases_from(const struct aliases *aliases, size_t first, uint64_t address)
{
	const struct symbol *symbols = aliases->symbols.items;
	struct alias_range range = { .first = first };

	while (range.first < aliases->symbols.count && symbols[range.first].address < address)
		range.first++;
	while (range.first + range.count < aliases->symbols.count &&
	       symbols[range.first + range.count].address == address)
		range.count++;
	return range;
}

struct alias_range aliases_at(const struct aliases *aliases, uint64_t address)
{
	return aliases_from(aliases, COUNT_BELOW(&aliases->symbols, address), address);
}
