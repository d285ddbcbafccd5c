#include "discover/landmarks.h"

#include <stdlib.h>

#include "base/sorted.h"
#include "base/text.h"
#include "elf/go_table.h"
#include "elf/symbols.h"

/* `$d` starts data and `$x` code, on AArch64 and RISC-V. */
struct mapping {
	uint64_t address;
	bool is_data;
};

struct collector {
	struct function_list *list;
	const struct code_map *code;
	ARRAY_OF(struct mapping) mappings;
	bool is_object;
	bool in_crtstuff; /* local symbols follow the file symbol of their source */
};

static const char *const *const crtstuff_names =
	TEXTS("deregister_tm_clones", "register_tm_clones", "__do_global_dtors_aux",
	      "__do_global_ctors_aux", "frame_dummy", "__do_init", "__do_fini");

static uint32_t clamp_size(const struct code_range *range, uint64_t address, uint64_t size)
{
	const uint64_t room = code_range_end(range) - address;

	return (uint32_t)(size < room ? size : room);
}

static uint32_t flags_of(const struct collector *collector, const struct symbol *symbol)
{
	uint32_t flags = 0;

	if (symbol->type != STT_NOTYPE)
		flags |= FUNCTION_CALLED;
	if (symbol->type == STT_GNU_IFUNC)
		flags |= FUNCTION_RESOLVER;
	/* An object names no entry point, but this is the one that linkers take. */
	if (collector->is_object && symbol->binding != STB_LOCAL &&
	    text_equal(symbol->name, "_start"))
		flags |= FUNCTION_ENTRY_POINT;
	if (symbol->binding != STB_LOCAL)
		flags |= FUNCTION_GLOBAL;
	/* The file alone is not enough: linkers list other objects' symbols after crtend's. */
	else if (collector->in_crtstuff && text_is_any(symbol->name, crtstuff_names))
		flags |= FUNCTION_CRTSTUFF;
	return flags;
}

static void add_symbol(struct collector *collector, const struct symbol *symbol)
{
	if (symbol->type == STT_FILE)
		collector->in_crtstuff = text_equal(symbol->name, "crtstuff.c") ||
					 text_equal(symbol->name, "crtbegin.c");
	if (!symbol->section || !(symbol->section->flags & SHF_EXECINSTR) ||
	    symbol->address - symbol->section->address >= symbol->section->bytes.size)
		return;

	const struct code_range *range = code_map_find(collector->code, symbol->address);
	/* Go's linker makes a function symbol for each whole section of C code. */
	if (!range || (collector->list->has_go && strstr(symbol->name, "(.text")))
		return;

	const uint32_t size = clamp_size(range, symbol->address, symbol->size);
	const bool untyped = symbol->type == STT_NOTYPE;
	if (symbol->type == STT_OBJECT && size != 0)
		ARRAY_PUSH(&collector->list->data,
			   (struct data_range){ symbol->address, symbol->address + size });
	else if (untyped &&
		 (text_starts_with(symbol->name, "$d") || text_starts_with(symbol->name, "$x")))
		ARRAY_PUSH(&collector->mappings,
			   (struct mapping){ symbol->address, symbol->name[1] == 'd' });
	else if (symbol->type == STT_FUNC || symbol->type == STT_GNU_IFUNC ||
		 (untyped && symbol->name[0] && !text_starts_with(symbol->name, ".L")))
		ARRAY_PUSH(&collector->list->labels, (struct function){
							     .address = symbol->address,
							     .name = symbol->name,
							     .size = untyped ? 0 : size,
							     .flags = flags_of(collector, symbol),
						     });
}

static bool add_symbols(struct collector *collector, const struct image *image, struct error *error)
{
	/* Where both are there, the dynamic symbols repeat the others. */
	const uint32_t type = image_section_of_type(image, SHT_SYMTAB) ? SHT_SYMTAB : SHT_DYNSYM;
	struct symbol_table table;

	if (!symbol_table_open(&table, image, type, error))
		return false;
	ARRAY_RESERVE(&collector->list->labels, table.count);
	for (size_t i = 1; i < table.count; i++) {
		const struct symbol symbol = symbol_table_get(&table, i);

		add_symbol(collector, &symbol);
	}
	return true;
}

static bool add_go_functions(struct collector *collector, const struct image *image,
			     struct error *error)
{
	static const uint32_t origin_flags[] = {
		[GO_LIBRARY_ASSEMBLY] = FUNCTION_GO_LIBRARY_ASSEMBLY,
		[GO_GENERATED] = FUNCTION_GO_GENERATED,
	};
	struct go_table table;

	if (!go_table_read(&table, image, error))
		return false;
	collector->list->has_go = table.count != 0;
	for (uint64_t i = 0; i < table.count; i++) {
		struct go_function function;

		if (!go_table_get(&table, i, &function, error))
			return false;

		const struct code_range *range = code_map_find(collector->code, function.address);
		if (!range)
			continue;
		ARRAY_PUSH(&collector->list->labels,
			   (struct function){
				   .address = function.address,
				   .name = function.name,
				   .size = clamp_size(range, function.address, function.size),
				   .flags = FUNCTION_CALLED | FUNCTION_GO |
					    origin_flags[function.origin],
			   });
	}
	return true;
}

/* Data lasts until `$x`, or until a function starts: an object's last `$d` has no end mark. */
static void add_mapped_data(struct collector *collector)
{
	struct function_list *list = collector->list;

	for (size_t i = 0; i < list->labels.count; i++) {
		if (list->labels.items[i].flags & FUNCTION_CALLED)
			ARRAY_PUSH(&collector->mappings,
				   (struct mapping){ list->labels.items[i].address, false });
	}
	SORT_BY_ADDRESS(&collector->mappings);
	for (size_t i = 0; i < collector->mappings.count; i++) {
		const struct mapping *mapping = &collector->mappings.items[i];

		if (!mapping->is_data)
			continue;

		uint64_t end = code_range_end(code_map_find(collector->code, mapping->address));
		if (i + 1 < collector->mappings.count && mapping[1].address < end)
			end = mapping[1].address;
		if (end > mapping->address)
			ARRAY_PUSH(&list->data, (struct data_range){ mapping->address, end });
	}
}

static void join_data_ranges(struct function_list *list)
{
	size_t kept = 0;

	SORT_BY_ADDRESS(&list->data);
	for (size_t i = 0; i < list->data.count; i++) {
		const struct data_range range = list->data.items[i];

		if (kept == 0 || range.address > list->data.items[kept - 1].end)
			list->data.items[kept++] = range;
		else if (range.end > list->data.items[kept - 1].end)
			list->data.items[kept - 1].end = range.end;
	}
	list->data.count = kept;
}

bool landmarks_read(struct program *program, struct error *error)
{
	const struct image *image = program->image;
	struct function_list *list = &program->list;
	struct collector collector = { .list = list,
				       .code = &program->code,
				       .is_object = image->type == ET_REL };
	const struct image *debug = image_debug_symbols(image);
	/* The image's own names come first, and so stay the ones that are shown. */
	const bool read = add_go_functions(&collector, image, error) &&
			  add_symbols(&collector, image, error) &&
			  (!debug || add_symbols(&collector, debug, error));

	SORT_BY_ADDRESS(&list->labels);
	if (collector.mappings.count != 0)
		add_mapped_data(&collector);
	join_data_ranges(list);
	free(collector.mappings.items);
	return read;
}
