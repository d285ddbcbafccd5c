#include "scan/debug_names.h"

#include <stdlib.h>

#include "base/text.h"
#include "scan/packer.h"

static void keep_symbols(struct debug_names *names, const struct image *image)
{
	AUTO(error_clear) struct error ignored = { 0 };
	struct aliases *aliases = &names->aliases;
	struct symbol_table table;

	if (!symbol_table_open(&table, image, SHT_SYMTAB, &ignored) || table.count == 0 ||
	    !aliases_open(aliases, image, &ignored))
		return;
	names->offered = debug_key_offered(image, false);
	names->strings =
		memcpy(memory_new(table.names.size, 1), table.names.data, table.names.size);
	for (size_t i = 0; i < aliases->symbols.count; i++) {
		struct symbol *symbol = &aliases->symbols.items[i];

		symbol->name = names->strings + (symbol->name - (const char *)table.names.data);
		symbol->section = NULL;
		aliases->names[i] = symbol->name;
	}
}

void debug_names_keep(struct debug_names *names, const struct checked_file *file)
{
	if (image_is_debug_file(file->image))
		keep_symbols(names, file->image);
	else if (file->verification.findings.count + file->problems.count != 0 &&
		 !packer_recognise(file->image).cause &&
		 !image_section_of_type(file->image, SHT_SYMTAB))
		names->wanted = debug_key_wanted(file->image);
}

bool debug_names_fit(const struct debug_names *stripped, const struct debug_names *debug)
{
	return debug->strings && debug_key_fits(&stripped->wanted, &debug->offered);
}

void debug_names_give(const struct debug_names *debug, struct checked_file *file)
{
	for (size_t i = 0; i < file->verification.findings.count; i++) {
		struct finding *finding = &file->verification.findings.items[i];
		const struct alias_range range = aliases_at(&debug->aliases, finding->address);

		if (!finding->name && range.count) {
			finding->name = debug->aliases.names[range.first];
			finding->is_named_by_debug_file = true;
		}
	}
	for (size_t i = 0; i < file->problems.count; i++) {
		struct problem *problem = &file->problems.items[i];
		const struct alias_range range = aliases_at(&debug->aliases, problem->site.address);

		if (problem_has_site(problem->kind) && !problem->site.is_example &&
		    !problem->site.function && range.count) {
			problem->site.function = text_copy(debug->aliases.names[range.first]);
			problem->site.is_named_by_debug_file = true;
		}
	}
}

void debug_names_clear(struct debug_names *names)
{
	debug_key_clear(&names->wanted);
	debug_key_clear(&names->offered);
	aliases_close(&names->aliases);
	free(names->strings);
}
