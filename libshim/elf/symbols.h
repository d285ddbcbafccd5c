/* A symbol table of an image. Names point into the image. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "elf/image.h"

struct symbol {
	uint64_t address; /* in the terms of `struct section`, also in an object */
	const char *name;
	uint64_t size;
	const struct section *section; /* NULL if undefined, absolute or common */
	uint8_t type;                  /* STT_ */
	uint8_t binding;               /* STB_ */
};

struct symbol_table {
	const struct image *image;
	Elf_Data *entries;
	Elf_Data *extended_indices;
	struct bytes names;
	size_t count;
};

/* "$x" and its like only mark the kind of bytes, on AArch64 and RISC-V. */
static inline bool symbol_names_code(const struct symbol *symbol)
{
	return symbol->section && (symbol->section->flags & SHF_EXECINSTR) && symbol->name[0] &&
	       symbol->name[0] != '$' && symbol->type != STT_SECTION;
}

/* `type` is SHT_SYMTAB or SHT_DYNSYM. A table that is absent opens with no symbols. */
bool symbol_table_open(struct symbol_table *table, const struct image *image, uint32_t type,
		       struct error *error);

/* Past the table's end, or where its name is out of range, a symbol has an empty name. */
struct symbol symbol_table_get(const struct symbol_table *table, size_t index);
