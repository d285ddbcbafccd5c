#include "elf/symbols.h"

#include <limits.h>

static Elf_Data *section_data(const struct image *image, const struct section *section)
{
	return elf_getdata(elf_getscn(image->elf, (size_t)(section - image->sections)), NULL);
}

/* patchelf 0.14 leaves stray bytes after the last name, which the loader never reads. */
static struct bytes whole_names(struct bytes names)
{
	const uint8_t *last = names.size ? memrchr(names.data, '\0', names.size) : NULL;

	return (struct bytes){ names.data, last ? (size_t)(last - names.data) + 1 : 0 };
}

bool symbol_table_open(struct symbol_table *table, const struct image *image, uint32_t type,
		       struct error *error)
{
	const struct section *section = image_section_of_type(image, type);

	*table = (struct symbol_table){ .image = image };
	if (!section || section->bytes.size == 0)
		return true;
	if (section->link < image->section_count)
		table->names = whole_names(image->sections[section->link].bytes);
	if (table->names.size == 0)
		return FAIL(error, "damaged ELF file: %s has no valid string table", section->name);

	table->entries = section_data(image, section);
	if (!table->entries)
		return FAIL(error, "damaged ELF file: %s: %s", section->name, elf_errmsg(-1));

	const struct section *extended = image_section_of_type(image, SHT_SYMTAB_SHNDX);
	if (extended && type == SHT_SYMTAB)
		table->extended_indices = section_data(image, extended);
	table->count = table->entries->d_size / gelf_fsize(image->elf, ELF_T_SYM, 1, EV_CURRENT);
	return true;
}

struct symbol symbol_table_get(const struct symbol_table *table, size_t index)
{
	const struct image *image = table->image;
	struct symbol symbol = { .name = "" };
	Elf32_Word extended_index = 0;
	GElf_Sym entry;

	if (index >= table->count || index > INT_MAX ||
	    !gelf_getsymshndx(table->entries, table->extended_indices, (int)index, &entry,
			      &extended_index))
		return symbol;

	if (entry.st_name < table->names.size)
		symbol.name = (const char *)table->names.data + entry.st_name;
	symbol.address = entry.st_value;
	symbol.size = entry.st_size;
	symbol.type = GELF_ST_TYPE(entry.st_info);
	symbol.binding = GELF_ST_BIND(entry.st_info);

	const bool extended = entry.st_shndx == SHN_XINDEX;
	const size_t section = extended ? extended_index : entry.st_shndx;
	if (section != SHN_UNDEF && section < image->section_count &&
	    (extended || section < SHN_LORESERVE)) {
		symbol.section = &image->sections[section];
		if (image->type == ET_REL)
			symbol.address += symbol.section->address;
	}
	return symbol;
}
