#include "sampled/linkage.h"

#include <stdlib.h>

#include "base/sorted.h"
#include "base/text.h"
#include "elf/symbols.h"

bool linkage_is_offset_table(const struct section *section)
{
	return text_is_any(section->name, TEXTS(".got", ".got.plt", ".igot.plt"));
}

static struct symbol_use *add_use(struct linkage *linkage, const char *name)
{
	void **use = hash_table_place(&linkage->uses, bytes_of_text(name));

	return *use ? *use : (*use = memory_new(1, sizeof(struct symbol_use)));
}

static void read_exports(struct linkage *linkage, const struct symbol_table *symbols)
{
	for (size_t i = 1; i < symbols->count; i++) {
		const struct symbol symbol = symbol_table_get(symbols, i);

		if (!symbol.section || !(symbol.section->flags & SHF_EXECINSTR))
			continue;

		struct symbol_use *use = add_use(linkage, symbol.name);
		ARRAY_PUSH(&use->definitions, symbol.address);
		ARRAY_PUSH(&linkage->exports, (struct exported){ symbol.address, symbol.name });
		linkage->is_c_library |=
			text_is_any(symbol.name, TEXTS("__libc_start_main", "__tls_get_addr"));
		if (symbol.type == STT_GNU_IFUNC)
			ARRAY_PUSH(&linkage->resolvers, symbol.address);
	}
}

/* Until a relocation says otherwise, a slot holds what the linker has put there. */
static void read_slots(struct linkage *linkage, const struct section *table)
{
	for (size_t at = 0; bytes_hold(table->bytes, at, sizeof(uint64_t)); at += sizeof(uint64_t))
		ARRAY_PUSH(&linkage->slots,
			   (struct slot){ .address = table->address + at,
					  .target = load_u64(table->bytes.data + at) });
}

static struct slot *find_slot(const struct linkage *linkage, uint64_t address)
{
	const size_t index = COUNT_BELOW(&linkage->slots, address);

	return index < linkage->slots.count && linkage->slots.items[index].address == address
		       ? &linkage->slots.items[index]
		       : NULL;
}

const struct slot *linkage_slot_at(const struct linkage *linkage, uint64_t address)
{
	return find_slot(linkage, address);
}

static void read_relocation(struct linkage *linkage, const struct symbol_table *symbols,
			    const uint8_t *entry)
{
	static const uint32_t resolver_types[] = {
		[ARCH_X86_64] = R_X86_64_IRELATIVE,
		[ARCH_AARCH64] = R_AARCH64_IRELATIVE,
		[ARCH_RISCV64] = R_RISCV_IRELATIVE,
	};
	const uint64_t info = load_u64(entry + offsetof(Elf64_Rela, r_info));
	const uint64_t addend = load_u64(entry + offsetof(Elf64_Rela, r_addend));
	const struct symbol symbol = symbol_table_get(symbols, ELF64_R_SYM(info));
	const struct slot filled = { .address = load_u64(entry + offsetof(Elf64_Rela, r_offset)),
				     .target = symbol.name[0] ? 0 : addend,
				     .name = symbol.name[0] ? symbol.name : NULL,
				     .names_data = symbol.type == STT_OBJECT };
	struct slot *slot = find_slot(linkage, filled.address);

	if (ELF64_R_TYPE(info) == resolver_types[symbols->image->arch])
		ARRAY_PUSH(&linkage->resolvers, addend);
	if (slot)
		*slot = filled;
	else
		ARRAY_PUSH(&linkage->pointers, filled);
	if (filled.name) {
		struct symbol_use *use = add_use(linkage, filled.name);

		ARRAY_PUSH(&use->slots, filled.address);
	}
}

struct linkage *linkage_read(const struct image *image)
{
	AUTO(error_clear) struct error damage = { 0 };
	struct linkage *linkage = memory_new(1, sizeof(*linkage));
	struct symbol_table symbols;

	if (!dynamic_read(&linkage->dynamic, image, &damage) ||
	    !symbol_table_open(&symbols, image, SHT_DYNSYM, &damage))
		return linkage;
	read_exports(linkage, &symbols);
	for (size_t i = 0; i < image->section_count; i++) {
		if (linkage_is_offset_table(&image->sections[i]))
			read_slots(linkage, &image->sections[i]);
	}
	SORT_BY_ADDRESS(&linkage->slots);
	for (size_t i = 0; i < image->section_count; i++) {
		const struct section *table = &image->sections[i];

		for (size_t at = 0; table->type == SHT_RELA && (table->flags & SHF_ALLOC) &&
				    bytes_hold(table->bytes, at, sizeof(Elf64_Rela));
		     at += sizeof(Elf64_Rela))
			read_relocation(linkage, &symbols, table->bytes.data + at);
	}
	SORT_BY_ADDRESS(&linkage->exports);
	return linkage;
}

const struct symbol_use *linkage_use_of(const struct linkage *linkage, const char *name)
{
	return hash_table_get(&linkage->uses, bytes_of_text(name));
}

static void free_use(void *use)
{
	free(((struct symbol_use *)use)->definitions.items);
	free(((struct symbol_use *)use)->slots.items);
	free(use);
}

void linkage_free(struct linkage *linkage)
{
	if (!linkage)
		return;
	dynamic_clear(&linkage->dynamic);
	hash_table_free(&linkage->uses, free_use);
	free(linkage->slots.items);
	free(linkage->exports.items);
	free(linkage->resolvers.items);
	free(linkage->pointers.items);
	free(linkage);
}
