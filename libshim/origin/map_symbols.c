#include "origin/map_symbols.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/sorted.h"
#include "base/text.h"
#include "origin/map_inputs.h"

struct table {
	const struct image *output;
	ARRAY_OF(Elf64_Sym) symbols;
	ARRAY_OF(char) names;
};

static void table_clear(struct table *table)
{
	free(table->symbols.items);
	free(table->names.items);
}

static void add_symbol(struct table *table, struct symbol symbol)
{
	const struct image *output = table->output;
	const size_t size = strlen(symbol.name) + 1;
	Elf64_Sym entry = { .st_name = (Elf64_Word)table->names.count,
			    .st_info = (uint8_t)ELF64_ST_INFO(symbol.binding, symbol.type),
			    .st_value = symbol.address,
			    .st_size = symbol.size };

	for (size_t i = 0; i < output->section_count && i < SHN_LORESERVE; i++) {
		if ((output->sections[i].flags & SHF_EXECINSTR) &&
		    symbol.address - output->sections[i].address < output->sections[i].size)
			entry.st_shndx = (Elf64_Section)i;
	}
	ARRAY_PUSH(&table->symbols, entry);
	ARRAY_RESERVE(&table->names, table->names.count + size);
	memcpy(table->names.items + table->names.count, symbol.name, size);
	table->names.count += size;
}

static void add_from_object(void *table, const struct object *object,
			    const struct map_range *const *ranges)
{
	struct symbol symbol;

	for (size_t next = 0; object_next_function(object, &next, &symbol);) {
		const struct map_range *range = ranges[symbol.section - object->image.sections];

		symbol.address += range ? range->address - symbol.section->address : 0;
		if (range)
			add_symbol(table, symbol);
	}
}

/* A map has no sizes. Without an FDE, a function is taken to go on until anything else starts. */
static void add_function(struct table *table, const struct eh_frame *unwind,
			 struct map_symbol named, uint64_t end)
{
	const struct fde *fde = eh_frame_find(unwind, named.address);
	const size_t next = COUNT_BELOW(&unwind->fdes, named.address + 1);

	if (next < unwind->fdes.count && unwind->fdes.items[next].address < end)
		end = unwind->fdes.items[next].address;
	if (!fde || fde->address == named.address)
		add_symbol(table, (struct symbol){ .address = named.address,
						   .name = named.name,
						   .size = fde ? fde->size : end - named.address,
						   .type = STT_FUNC,
						   .binding = STB_GLOBAL });
}

/* The function that has a section to itself, as LLVM's LTO arranges; or NULL. */
static const char *function_of_section(const char *section)
{
	const char *name = text_after(section, ".text.");

	for (const char *const *kind = TEXTS("unlikely", "startup", "exit", "hot"); name && *kind;
	     kind++) {
		const char *rest = text_after(name, *kind);

		if (rest && (!rest[0] || rest[0] == '.'))
			return rest[0] && rest[1] ? rest + 1 : NULL;
	}
	return name;
}

static void add_from_map(struct table *table, const struct eh_frame *unwind,
			 const struct link_map *map, const struct map_range *range)
{
	const uint64_t end = range->address + range->size;
	const size_t first = COUNT_BELOW(&map->symbols, range->address);
	const size_t last = COUNT_BELOW(&map->symbols, end);
	const char *own = function_of_section(range->section);

	if (own && (first == last || text_starts_with(own, "_Z")))
		add_function(table, unwind, (struct map_symbol){ range->address, own }, end);
	for (size_t i = first; i < last; i++) {
		const size_t next = COUNT_BELOW(&map->symbols, map->symbols.items[i].address + 1);

		add_function(table, unwind, map->symbols.items[i],
			     next < last ? map->symbols.items[next].address : end);
	}
}

/* The two tables and a longer list of sections follow the output's own bytes. */
static bool write_twin(FILE *out, const struct table *table)
{
	const struct image *output = table->output;
	const size_t symbols_size = table->symbols.count * sizeof(Elf64_Sym);
	const size_t start = (output->bytes.size + 7) & ~(size_t)7;
	const size_t names_start =
		start + symbols_size + (output->section_count + 2) * sizeof(Elf64_Shdr);
	const Elf64_Shdr added[] = {
		{ .sh_type = SHT_SYMTAB,
		  .sh_offset = start,
		  .sh_size = symbols_size,
		  .sh_link = (Elf64_Word)output->section_count + 1,
		  .sh_entsize = sizeof(Elf64_Sym) },
		{ .sh_type = SHT_STRTAB, .sh_offset = names_start, .sh_size = table->names.count },
	};
	Elf64_Ehdr header;

	memcpy(&header, output->bytes.data, sizeof(header));

	const struct bytes sections = bytes_slice(output->bytes, header.e_shoff,
						  output->section_count * sizeof(Elf64_Shdr));
	header.e_shoff = start + symbols_size;
	header.e_shnum = (Elf64_Half)(output->section_count + ARRAY_SIZE(added));
	fwrite(&header, sizeof(header), 1, out);
	fwrite(output->bytes.data + sizeof(header), output->bytes.size - sizeof(header), 1, out);
	fseeko(out, (off_t)start, SEEK_SET);
	fwrite(table->symbols.items, symbols_size, 1, out);
	if (sections.size)
		fwrite(sections.data, sections.size, 1, out);
	fwrite(added, sizeof(added), 1, out);
	fwrite(table->names.items, table->names.count, 1, out);
	return !ferror(out);
}

bool map_symbols_restore(struct origin_search *search, const char *path, struct error *error)
{
	AUTO(map_inputs_clear) struct map_inputs inputs = { 0 };
	AUTO(table_clear) struct table table = { .output = &search->file->image };

	map_inputs_open(&inputs, search->link->map_path, table.output);
	add_symbol(&table, (struct symbol){ .name = "" });
	for (size_t i = 0; i < inputs.map.ranges.count; i++)
		inputs.of[i].is_wanted = true;
	map_inputs_examine(&inputs, search, add_from_object, &table);
	for (size_t i = 0; i < inputs.map.ranges.count; i++) {
		if (!inputs.of[i].is_exact &&
		    text_starts_with(inputs.of[i].range->section, ".text"))
			add_from_map(&table, &search->file->verification.unwind, &inputs.map,
				     inputs.of[i].range);
	}

	FILE *out = fopen(path, "we");
	const bool is_written = out && write_twin(out, &table);
	return (out && fclose(out) == 0 && is_written) ||
	       FAIL(error, "cannot write %s: %s", path, strerror(errno));
}
