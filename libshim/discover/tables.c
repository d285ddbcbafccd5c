#include "discover/tables.h"

#include <stdlib.h>

#include "base/sorted.h"
#include "base/text.h"
#include "elf/go_table.h"
#include "elf/unwind_rows.h"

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
			   (struct address_range){ symbol->address, symbol->address + size });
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
			ARRAY_PUSH(&list->data, (struct address_range){ mapping->address, end });
	}
}

static void join_data_ranges(struct function_list *list)
{
	size_t kept = 0;

	SORT_BY_ADDRESS(&list->data);
	for (size_t i = 0; i < list->data.count; i++) {
		const struct address_range range = list->data.items[i];

		if (kept == 0 || range.address > list->data.items[kept - 1].end)
			list->data.items[kept++] = range;
		else if (range.end > list->data.items[kept - 1].end)
			list->data.items[kept - 1].end = range.end;
	}
	list->data.count = kept;
}

/*
 * Fills the list's `labels` with each place that a symbol or Go's table names, sorted. `size` is 0
 * where none is stated, and one address may come many times. Fills its `data` too.
 */
static bool read_labels(struct program *program, struct error *error)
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

/* Sections that the linker fills. Each counts as one function. */
static const struct {
	const char *name;
	uint32_t flag;
} linker_sections[] = {
	{ ".plt", FUNCTION_PLT },        { ".plt.got", FUNCTION_PLT },
	{ ".plt.sec", FUNCTION_PLT },    { ".plt.bnd", FUNCTION_PLT },
	{ ".iplt", FUNCTION_PLT },       { ".init", FUNCTION_INIT_FINI },
	{ ".fini", FUNCTION_INIT_FINI },
};

/* Walks the labels and the FDEs of one range of code together, in order of address. */
struct merge {
	struct function_list *list;
	const struct eh_frame *unwind;
	const bool *entry_cies; /* for each CIE, whether it describes a function's entry */
	uint64_t range_end;
	size_t next_label;
	size_t next_fde;
	size_t kept_labels;
	struct function symbol; /* the sized symbol that reaches furthest so far */
	const struct fde *fde;  /* the latest */
};

static uint64_t smaller(uint64_t a, uint64_t b)
{
	return a < b ? a : b;
}

static uint64_t next_address(const struct merge *merge)
{
	uint64_t address = UINT64_MAX;

	if (merge->next_label < merge->list->labels.count)
		address = merge->list->labels.items[merge->next_label].address;
	if (merge->next_fde < merge->unwind->fdes.count)
		address = smaller(address, merge->unwind->fdes.items[merge->next_fde].address);
	return address;
}

/* Which name to show. One with no size may be that of an empty function just before. */
static unsigned name_rank(const struct function *label)
{
	if (label->flags & FUNCTION_GO)
		return 1;
	return 2 + (label->size ? 4U : 0) + (label->flags & FUNCTION_CALLED ? 2U : 0) +
	       (label->flags & FUNCTION_GLOBAL ? 1U : 0);
}

/* Everything that is said about `address`, as one function. */
static struct function take_labels(struct merge *merge, uint64_t address)
{
	struct function merged = { .address = address };
	unsigned best_rank = 0;
	uint32_t sized_flags = 0;
	uint32_t go_size = 0;

	for (; merge->next_label < merge->list->labels.count; merge->next_label++) {
		const struct function *label = &merge->list->labels.items[merge->next_label];

		if (label->address != address)
			break;
		if (name_rank(label) > best_rank) {
			best_rank = name_rank(label);
			merged.name = label->name;
		}
		/* Go's table counts the padding after a function, and a symbol does not. */
		if (label->flags & FUNCTION_GO)
			go_size = label->size;
		else if (label->size > merged.size)
			merged.size = label->size;
		merged.flags |= label->flags;
		sized_flags |= label->size ? label->flags : 0;
	}
	merged.size = merged.size ? merged.size : go_size;
	for (; merge->next_fde < merge->unwind->fdes.count; merge->next_fde++) {
		if (merge->unwind->fdes.items[merge->next_fde].address != address)
			break;
		merge->fde = &merge->unwind->fdes.items[merge->next_fde];
	}
	if (merge->fde && address - merge->fde->address < merge->fde->size)
		merged.fde = merge->fde;
	/* An empty function lies at the start of whatever comes next, which may be a cold part. */
	if (!(sized_flags & FUNCTION_GLOBAL) &&
	    (merged.size || (merged.fde && merged.fde->address == address)))
		merged.flags &= ~(uint32_t)FUNCTION_GLOBAL;
	return merged;
}

/* Where the function ends if nothing cuts it short; its own address if no table says. */
static uint64_t stated_end(const struct merge *merge, const struct function *function)
{
	const uint64_t symbol_end = function_end(&merge->symbol);

	if (symbol_end > function->address)
		return symbol_end;
	if (function->fde)
		return smaller(function->fde->address + function->fde->size, merge->range_end);
	return function->address;
}

static void append(struct function_list *list, const struct function *function)
{
	ARRAY_PUSH(&list->functions, *function);
	if (list->functions.count == 1)
		return;

	struct function *previous = &list->functions.items[list->functions.count - 2];
	const bool shares_fde = function->fde && previous->fde == function->fde;
	if (function_end(previous) + shares_fde > function->address) {
		previous->size = (uint32_t)(function->address - previous->address);
		previous->flags |= FUNCTION_RUNS_ON;
	}
}

static void merge_address(struct merge *merge, uint64_t address)
{
	struct function_list *list = merge->list;
	struct function function = take_labels(merge, address);
	const bool starts_fde = function.fde && function.fde->address == address;
	const bool inside_previous =
		list->functions.count &&
		function_end(&list->functions.items[list->functions.count - 1]) > address;

	if (!starts_fde && !(function.flags & FUNCTION_CALLED) && inside_previous)
		return;
	if (function_end(&function) > function_end(&merge->symbol))
		merge->symbol = function;

	const uint64_t end = stated_end(merge, &function);
	if (end == address || (!starts_fde && !(function.flags & FUNCTION_CALLED))) {
		list->labels.items[merge->kept_labels++] = function;
		return;
	}
	if (!function.name && function_end(&merge->symbol) > address)
		function.name = merge->symbol.name;
	if (function.fde && !(starts_fde && merge->entry_cies[function.fde->cie] &&
			      unwind_starts_as_its_cie(function.fde)))
		function.flags |= FUNCTION_MID_FRAME;
	function.size = (uint32_t)(end - address);
	function.flags |= FUNCTION_CALLED | FUNCTION_SIZED;
	append(list, &function);
}

static uint32_t linker_section_flag(const struct image *image, const struct code_range *range)
{
	for (size_t i = 0; i < ARRAY_SIZE(linker_sections); i++) {
		if (text_equal(range->section_name, linker_sections[i].name))
			return image->type == ET_REL && linker_sections[i].flag == FUNCTION_PLT
				       ? 0
				       : linker_sections[i].flag;
	}
	return 0;
}

static void merge_range(struct merge *merge, const struct code_range *range, uint32_t section_flag)
{
	merge->range_end = code_range_end(range);
	merge->fde = NULL;
	merge->next_fde = COUNT_BELOW(&merge->unwind->fdes, range->address);
	if (section_flag) {
		struct function whole = take_labels(merge, range->address);

		whole.size = (uint32_t)range->bytes.size;
		whole.flags = section_flag | FUNCTION_SIZED;
		append(merge->list, &whole);
	}
	for (uint64_t address; (address = next_address(merge)) < merge->range_end;) {
		if (section_flag)
			take_labels(merge, address);
		else
			merge_address(merge, address);
	}
}

/* gas moves the rules for a cold part's first instruction into a CIE of its own. */
static bool describes_entry(const struct program *program, uint32_t cie)
{
	const struct decoder *decoder = program->decoder;
	const bool calls_push = decoder->link_register == REGISTER_NONE;
	AUTO(unwind_rows_clear) struct unwind_rows rows = { 0 };
	const struct unwind_row *row =
		unwind_rows_find(&rows, &program->unwind, &(struct fde){ .cie = cie },
				 decoder->dwarf_frame_register, 0);

	return row && row->cfa_register == decoder->dwarf_stack_register &&
	       row->cfa_offset == (calls_push ? 8 : 0) &&
	       row->frame_pointer.kind == UNWIND_UNCHANGED &&
	       row->return_address.kind == (calls_push ? UNWIND_AT_OFFSET : UNWIND_UNCHANGED);
}

bool tables_list_functions(struct program *program, struct error *error)
{
	struct function_list *list = &program->list;
	const struct code_map *code = &program->code;
	AUTO_FREE bool *entry_cies = memory_new(program->unwind.cies.count, sizeof(*entry_cies));
	struct merge merge = { .list = list, .unwind = &program->unwind, .entry_cies = entry_cies };

	if (!read_labels(program, error))
		return false;
	for (uint32_t i = 0; program->decoder && i < program->unwind.cies.count; i++)
		entry_cies[i] = describes_entry(program, i);
	ARRAY_RESERVE(&list->functions, program->unwind.fdes.count + list->labels.count);
	for (size_t i = 0; i < code->ranges.count; i++)
		merge_range(&merge, &code->ranges.items[i],
			    linker_section_flag(program->image, &code->ranges.items[i]));
	list->labels.count = merge.kept_labels;
	ARRAY_TRIM(&list->labels);
	return true;
}
