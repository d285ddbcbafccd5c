#include "discover/tables.h"

#include "base/sorted.h"
#include "base/text.h"
#include "discover/landmarks.h"
#include "elf/unwind_rows.h"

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

/* Walks the landmarks and the FDEs of one range of code together, in order of address. */
struct merge {
	struct function_list *list;
	const struct eh_frame *unwind;
	const bool *entry_cies; /* for each CIE, whether it describes a function's entry */
	uint64_t range_end;
	size_t next_landmark;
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

	if (merge->next_landmark < merge->list->labels.count)
		address = merge->list->labels.items[merge->next_landmark].address;
	if (merge->next_fde < merge->unwind->fdes.count)
		address = smaller(address, merge->unwind->fdes.items[merge->next_fde].address);
	return address;
}

/* Which name to show. One with no size may be that of an empty function just before. */
static unsigned name_rank(const struct function *landmark)
{
	if (landmark->flags & FUNCTION_GO)
		return 1;
	return 2 + (landmark->size ? 4U : 0) + (landmark->flags & FUNCTION_CALLED ? 2U : 0) +
	       (landmark->flags & FUNCTION_GLOBAL ? 1U : 0);
}

/* Everything that is said about `address`, as one function. */
static struct function take_landmarks(struct merge *merge, uint64_t address)
{
	struct function merged = { .address = address };
	unsigned best_rank = 0;
	uint32_t sized_flags = 0;
	uint32_t go_size = 0;

	for (; merge->next_landmark < merge->list->labels.count; merge->next_landmark++) {
		const struct function *landmark = &merge->list->labels.items[merge->next_landmark];

		if (landmark->address != address)
			break;
		if (name_rank(landmark) > best_rank) {
			best_rank = name_rank(landmark);
			merged.name = landmark->name;
		}
		/* Go's table counts the padding after a function, and a symbol does not. */
		if (landmark->flags & FUNCTION_GO)
			go_size = landmark->size;
		else if (landmark->size > merged.size)
			merged.size = landmark->size;
		merged.flags |= landmark->flags;
		sized_flags |= landmark->size ? landmark->flags : 0;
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
	struct function function = take_landmarks(merge, address);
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
		struct function whole = take_landmarks(merge, range->address);

		whole.size = (uint32_t)range->bytes.size;
		whole.flags = section_flag | FUNCTION_SIZED;
		append(merge->list, &whole);
	}
	for (uint64_t address; (address = next_address(merge)) < merge->range_end;) {
		if (section_flag)
			take_landmarks(merge, address);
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

	if (!landmarks_read(program, error))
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
