#include "elf/relocations.h"

#include <stddef.h>
#include <stdlib.h>

#include "base/sorted.h"

struct entry {
	uint64_t offset;
	uint32_t type;
	uint32_t symbol;
	uint64_t addend;
};

enum relocation_kind {
	RELOCATION_SYMBOL,
	RELOCATION_TLS_DESCRIPTOR,
	RELOCATION_RESOLVER,
};

static const uint32_t call_types[][2] = {
	[ARCH_X86_64] = { R_X86_64_PLT32, R_X86_64_GOTPCRELX },
	[ARCH_AARCH64] = { R_AARCH64_CALL26, R_AARCH64_JUMP26 },
	[ARCH_RISCV64] = { R_RISCV_CALL, R_RISCV_CALL_PLT },
};

static const struct special_type {
	enum arch arch;
	uint32_t type;
	enum relocation_kind kind;
} special_types[] = {
	{ ARCH_X86_64, R_X86_64_TLSDESC, RELOCATION_TLS_DESCRIPTOR },
	{ ARCH_X86_64, R_X86_64_TLSDESC_CALL, RELOCATION_TLS_DESCRIPTOR },
	{ ARCH_X86_64, R_X86_64_IRELATIVE, RELOCATION_RESOLVER },
	{ ARCH_AARCH64, R_AARCH64_IRELATIVE, RELOCATION_RESOLVER },
};

enum operation {
	SET,
	SET_RELATIVE,
	ADD,
	SUBTRACT,
};

/* Those that occur in unwind tables and in arrays of constructors. */
static const struct data_type {
	enum arch arch;
	uint32_t type;
	unsigned bits;
	enum operation operation;
} data_types[] = {
	{ ARCH_X86_64, R_X86_64_PC32, 32, SET_RELATIVE },
	{ ARCH_X86_64, R_X86_64_PC64, 64, SET_RELATIVE },
	{ ARCH_X86_64, R_X86_64_32, 32, SET },
	{ ARCH_X86_64, R_X86_64_64, 64, SET },
	{ ARCH_X86_64, R_X86_64_RELATIVE, 64, SET },
	{ ARCH_AARCH64, R_AARCH64_PREL32, 32, SET_RELATIVE },
	{ ARCH_AARCH64, R_AARCH64_PREL64, 64, SET_RELATIVE },
	{ ARCH_AARCH64, R_AARCH64_ABS64, 64, SET },
	{ ARCH_AARCH64, R_AARCH64_RELATIVE, 64, SET },
	{ ARCH_RISCV64, R_RISCV_32_PCREL, 32, SET_RELATIVE },
	{ ARCH_RISCV64, R_RISCV_64, 64, SET },
	{ ARCH_RISCV64, R_RISCV_RELATIVE, 64, SET },
	{ ARCH_RISCV64, R_RISCV_SET6, 6, SET },
	{ ARCH_RISCV64, R_RISCV_SET8, 8, SET },
	{ ARCH_RISCV64, R_RISCV_SET16, 16, SET },
	{ ARCH_RISCV64, R_RISCV_SET32, 32, SET },
	{ ARCH_RISCV64, R_RISCV_ADD32, 32, ADD },
	{ ARCH_RISCV64, R_RISCV_SUB6, 6, SUBTRACT },
	{ ARCH_RISCV64, R_RISCV_SUB8, 8, SUBTRACT },
	{ ARCH_RISCV64, R_RISCV_SUB16, 16, SUBTRACT },
	{ ARCH_RISCV64, R_RISCV_SUB32, 32, SUBTRACT },
};

static size_t entry_count(const struct section *table)
{
	return table->type == SHT_RELA ? table->bytes.size / sizeof(Elf64_Rela) : 0;
}

/* Every architecture with a decoder is 64-bit and little-endian. */
static struct entry entry_read(const uint8_t *at)
{
	const uint64_t info = load_u64(at + offsetof(Elf64_Rela, r_info));

	return (struct entry){
		.offset = load_u64(at + offsetof(Elf64_Rela, r_offset)),
		.type = (uint32_t)ELF64_R_TYPE(info),
		.symbol = (uint32_t)ELF64_R_SYM(info),
		.addend = load_u64(at + offsetof(Elf64_Rela, r_addend)),
	};
}

static const uint8_t *entry_at(const struct section *table, size_t index)
{
	return table->bytes.data + index * sizeof(Elf64_Rela);
}

static bool open_symbols(struct symbol_table *symbols, const struct image *image,
			 struct error *error)
{
	return symbol_table_open(symbols, image, image->type == ET_REL ? SHT_SYMTAB : SHT_DYNSYM,
				 error);
}

static enum relocation_kind kind_of(enum arch arch, uint32_t type)
{
	for (size_t i = 0; i < ARRAY_SIZE(special_types); i++) {
		if (special_types[i].arch == arch && special_types[i].type == type)
			return special_types[i].kind;
	}
	return RELOCATION_SYMBOL;
}

static void add_entries(struct relocations *relocations, const struct section *table, uint64_t base,
			uint64_t first)
{
	const struct image *image = relocations->symbols.image;

	if (image->type == ET_REL)
		ARRAY_RESERVE(&relocations->list, relocations->list.count + entry_count(table));
	for (uint64_t i = first; i < entry_count(table); i++) {
		const struct entry entry = entry_read(entry_at(table, i));
		const enum relocation_kind kind = kind_of(image->arch, entry.type);
		const struct relocation relocation = { base + entry.offset, entry_at(table, i) };

		if (entry.symbol == 0 && kind == RELOCATION_SYMBOL)
			continue;
		ARRAY_PUSH(&relocations->list, relocation);
		if (kind == RELOCATION_RESOLVER)
			ARRAY_PUSH(&relocations->resolvers,
				   relocations_target(relocations, &relocation).address);
	}
}

/* The leading entries that only add the load address: most of a large library's, and no use here.
 */
static uint64_t count_relative_entries(const struct image *image, const struct section *table,
				       uint64_t dynamic_table)
{
	uint64_t count = 0;

	if (table->address == dynamic_table)
		image_dynamic_value(image, DT_RELACOUNT, &count);
	return count;
}

bool relocations_read(struct relocations *relocations, const struct image *image,
		      struct error *error)
{
	uint64_t dynamic_table = UINT64_MAX;

	*relocations = (struct relocations){ 0 };
	if (!open_symbols(&relocations->symbols, image, error))
		return false;
	image_dynamic_value(image, DT_RELA, &dynamic_table);

	for (size_t i = 0; i < image->section_count; i++) {
		const struct section *table = &image->sections[i];
		const struct section *patched =
			&image->sections[table->info < image->section_count ? table->info : 0];

		if (table->type != SHT_RELA)
			continue;
		if (image->type == ET_REL && (patched->flags & SHF_EXECINSTR))
			add_entries(relocations, table, patched->address, 0);
		if (image->type != ET_REL && (table->flags & SHF_ALLOC))
			add_entries(relocations, table, 0,
				    count_relative_entries(image, table, dynamic_table));
	}
	SORT_BY_ADDRESS(&relocations->list);
	return true;
}

bool relocations_call_outside(const struct symbol_table *symbols)
{
	const struct image *image = symbols->image;
	const uint32_t *calls = call_types[image->arch];

	for (size_t i = 0; i < image->section_count; i++) {
		for (size_t j = 0; j < entry_count(&image->sections[i]); j++) {
			const struct entry entry = entry_read(entry_at(&image->sections[i], j));

			if ((entry.type == calls[0] || entry.type == calls[1]) &&
			    !symbol_table_get(symbols, entry.symbol).section)
				return true;
		}
	}
	return false;
}

void relocations_clear(struct relocations *relocations)
{
	free(relocations->list.items);
	free(relocations->resolvers.items);
	*relocations = (struct relocations){ 0 };
}

const struct relocation *relocations_find(const struct relocations *relocations, uint64_t address,
					  uint64_t size)
{
	const size_t index = COUNT_BELOW(&relocations->list, address);

	if (index == relocations->list.count ||
	    relocations->list.items[index].address - address >= size)
		return NULL;
	return &relocations->list.items[index];
}

struct symbol relocations_target(const struct relocations *relocations,
				 const struct relocation *relocation)
{
	const struct entry entry = entry_read(relocation->entry);
	struct symbol symbol = symbol_table_get(&relocations->symbols, entry.symbol);

	symbol.address += entry.addend;
	return symbol;
}

uint64_t relocations_branch_target(const struct relocations *relocations,
				   const struct relocation *relocation, uint64_t address,
				   unsigned length)
{
	const struct symbol target = relocations_target(relocations, relocation);

	if (!target.section)
		return ADDRESS_ELSEWHERE;
	/* A field that is not at the instruction's start counts from the instruction's end. */
	if (relocation->address != address)
		return target.address + (address + length - relocation->address);
	return target.address;
}

bool relocations_is_tls_descriptor(const struct relocations *relocations,
				   const struct relocation *relocation)
{
	return kind_of(relocations->symbols.image->arch, entry_read(relocation->entry).type) ==
	       RELOCATION_TLS_DESCRIPTOR;
}

static void patch(uint8_t *field, const struct data_type *type, uint64_t value, uint64_t place)
{
	const uint64_t mask = UINT64_MAX >> (64 - type->bits);
	uint64_t old = 0;

	for (unsigned bit = 0; bit < type->bits; bit += 8)
		old |= (uint64_t)field[bit / 8] << bit;

	const uint64_t results[] = {
		[SET] = value,
		[SET_RELATIVE] = value - place,
		[ADD] = old + value,
		[SUBTRACT] = old - value,
	};
	const uint64_t patched = (old & ~mask) | (results[type->operation] & mask);
	for (unsigned bit = 0; bit < type->bits; bit += 8)
		field[bit / 8] = (uint8_t)(patched >> bit);
}

static void apply_table(const struct symbol_table *symbols, const struct section *table,
			const struct section *section, uint8_t *copy)
{
	const uint64_t base = symbols->image->type == ET_REL ? 0 : section->address;

	for (size_t i = 0; i < entry_count(table); i++) {
		const struct entry entry = entry_read(entry_at(table, i));
		const uint64_t offset = entry.offset - base;

		for (size_t t = 0; offset < section->bytes.size && t < ARRAY_SIZE(data_types);
		     t++) {
			const struct data_type *type = &data_types[t];

			if (type->arch == symbols->image->arch && type->type == entry.type &&
			    bytes_hold(section->bytes, offset, (type->bits + 7) / 8))
				patch(copy + offset, type,
				      symbol_table_get(symbols, entry.symbol).address +
					      entry.addend,
				      section->address + offset);
		}
	}
}

uint8_t *relocations_apply(const struct image *image, const struct section *section)
{
	uint8_t *copy = memory_new(section->bytes.size, 1);
	AUTO(error_clear) struct error reported_by_relocations_read = { 0 };
	struct symbol_table symbols;

	if (section->bytes.size == 0 ||
	    !open_symbols(&symbols, image, &reported_by_relocations_read))
		return copy;
	memcpy(copy, section->bytes.data, section->bytes.size);
	for (size_t i = 0; i < image->section_count; i++) {
		const struct section *table = &image->sections[i];

		if (image->type == ET_REL ? table->info == (size_t)(section - image->sections)
					  : (table->flags & SHF_ALLOC) != 0)
			apply_table(&symbols, table, section, copy);
	}
	return copy;
}
