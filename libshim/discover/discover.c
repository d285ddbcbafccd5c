#include "discover/discover.h"

#include <stdlib.h>

#include "base/sorted.h"
#include "base/text.h"
#include "decode/decoders.h"
#include "discover/startup.h"
#include "discover/sweep.h"
#include "discover/tables.h"

enum {
	PREFETCH_DISTANCE = 8,
	/* Data that decodes as this many bytes of believable code is too rare to matter. */
	BELIEVABLE_SIZE = 64,
};

struct finder {
	struct program *program;
	ARRAY_OF(struct address_range) gaps; /* the code that no table describes */
	uint64_t *called; /* a bit for each byte of code, set where a call leads */
	bool knows_calls; /* all code has been read once */
	struct sweeper sweeper;
	struct functions found;
	uint64_t believed_from; /* calls before it are too near to data */
	unsigned found_kinds;   /* of the events in them */
};

static void add_gap(struct finder *finder, uint64_t start, uint64_t end)
{
	const struct function_list *list = &finder->program->list;

	for (size_t i = start < end ? COUNT_BELOW(&list->data, start) : 0; start < end; i++) {
		if (i > 0 && list->data.items[i - 1].end > start)
			start = list->data.items[i - 1].end;

		const uint64_t stop = i < list->data.count && list->data.items[i].address < end
					      ? list->data.items[i].address
					      : end;
		if (sweep_skip_filler(finder->program, start, stop) < stop)
			ARRAY_PUSH(&finder->gaps, (struct address_range){ start, stop });
		if (stop == end)
			break;
	}
}

static void find_gaps(struct finder *finder)
{
	const struct program *program = finder->program;
	size_t next = 0;

	for (size_t i = 0; i < program->code.ranges.count; i++) {
		const struct code_range *range = &program->code.ranges.items[i];
		uint64_t start = range->address;

		for (; next < program->list.functions.count; next++) {
			const struct function *function = &program->list.functions.items[next];

			if (function->address >= code_range_end(range))
				break;
			/* The filler before each is a cache miss, and they are known well ahead. */
			if (next + PREFETCH_DISTANCE < program->list.functions.count)
				__builtin_prefetch(
					code_map_bytes(&program->code,
						       function[PREFETCH_DISTANCE].address - 1)
						.data);
			add_gap(finder, start, function->address);
			start = function_end(function);
		}
		add_gap(finder, start, code_range_end(range));
	}
}

static const struct address_range *gap_at(const struct finder *finder, uint64_t address)
{
	const size_t count = COUNT_BELOW(&finder->gaps, address + 1);
	const struct address_range *gap = count != 0 ? &finder->gaps.items[count - 1] : NULL;

	return gap && address < gap->end ? gap : NULL;
}

/* Leaves one label for each address, with all the flags. */
static void join_labels(struct function_list *list)
{
	size_t kept = 0;

	SORT_BY_ADDRESS(&list->labels);
	for (size_t i = 0; i < list->labels.count; i++) {
		if (kept != 0 &&
		    list->labels.items[kept - 1].address == list->labels.items[i].address)
			list->labels.items[kept - 1].flags |= list->labels.items[i].flags;
		else
			list->labels.items[kept++] = list->labels.items[i];
	}
	list->labels.count = kept;
}

static void add_startup_functions(struct finder *finder)
{
	struct function_list *list = &finder->program->list;
	const struct functions startup = startup_find(finder->program);

	for (size_t i = 0; i < startup.count; i++) {
		const struct function *called = &startup.items[i];
		const size_t index = COUNT_BELOW(&list->functions, called->address);

		if (index < list->functions.count &&
		    list->functions.items[index].address == called->address)
			list->functions.items[index].flags |= called->flags;
		else if (gap_at(finder, called->address))
			ARRAY_PUSH(&list->labels,
				   (struct function){ .address = called->address,
						      .flags = called->flags | FUNCTION_CALLED });
	}
	free(startup.items);
	join_labels(list);
}

static uint64_t label_address(const struct function_list *list, size_t index, uint64_t limit)
{
	return index < list->labels.count && list->labels.items[index].address < limit
		       ? list->labels.items[index].address
		       : limit;
}

/* Local labels may be jump targets, so only the others are sure to start a function. */
static uint64_t next_sure_start(const struct function_list *list, size_t index, uint64_t limit)
{
	while (label_address(list, index, limit) < limit &&
	       !(list->labels.items[index].flags & (FUNCTION_CALLED | FUNCTION_GLOBAL)))
		index++;
	return label_address(list, index, limit);
}

static uint64_t bit_of(const struct code_range *range, uint64_t address)
{
	return range->size_before + (address - range->address);
}

/* Data that happens to decode as a call must not cut a function in two. */
static void take_calls(struct finder *finder, bool is_code, uint64_t end)
{
	const struct program *program = finder->program;

	if (!is_code)
		finder->believed_from = end + BELIEVABLE_SIZE;
	for (size_t i = 0; end > finder->believed_from && i < finder->sweeper.calls.count; i++) {
		const uint64_t target = finder->sweeper.calls.items[i];
		const struct code_range *range = code_map_find(&program->code, target);

		if (!range || !decoder_is_aligned(program->decoder, target))
			continue;

		const uint64_t bit = bit_of(range, target);
		finder->called[bit / 64] |= UINT64_C(1) << bit % 64;
	}
	finder->sweeper.calls.count = 0;
}

/* The first address from `start` on that a call leads to, or `end`. They are in one gap. */
static uint64_t next_called(const struct finder *finder, uint64_t start, uint64_t end)
{
	const struct code_range *range = code_map_find(&finder->program->code, start);

	while (finder->knows_calls && start < end) {
		const uint64_t bit = bit_of(range, start);
		const uint64_t word = finder->called[bit / 64] >> bit % 64;

		if (word & 1)
			return start;
		start += word ? (unsigned)__builtin_ctzll(word) : 64 - bit % 64;
	}
	return end;
}

/* For code whose functions need not be told apart: those in the tables, and what follows data. */
static void read_calls(struct finder *finder, uint64_t start, uint64_t end)
{
	while ((start = sweep_skip_filler(finder->program, start, end)) < end) {
		const struct sweep sweep = sweep_function(&finder->sweeper, start, end, end);

		start = sweep.end + !sweep.is_code;
		take_calls(finder, sweep.is_code, start);
	}
}

static bool is_all_code(struct finder *finder, uint64_t start, uint64_t limit, uint64_t gap_end)
{
	while ((start = sweep_skip_filler(finder->program, start, limit)) < limit) {
		const struct sweep sweep = sweep_function(&finder->sweeper, start, limit, gap_end);

		if (!sweep.is_code)
			return false;
		start = sweep.end;
	}
	return true;
}

static void measure(struct finder *finder, struct function *function, uint64_t limit,
		    uint64_t gap_end)
{
	const struct program *program = finder->program;
	const struct sweep sweep =
		sweep_function(&finder->sweeper, function->address, limit, gap_end);
	uint64_t end = sweep.end;

	/* A global label may name constants, but those do not read as code from end to end. */
	if ((function->flags & (FUNCTION_GLOBAL | FUNCTION_CALLED)) == FUNCTION_GLOBAL &&
	    sweep.is_code && !sweep.runs_on && is_all_code(finder, end, limit, gap_end))
		function->flags |= FUNCTION_CALLED;
	if (!sweep.is_code && (function->flags & FUNCTION_CALLED)) {
		end = limit;
	} else if (!sweep.is_code) {
		end = label_address(&program->list, COUNT_BELOW(&program->list.labels, end + 1),
				    limit);
		function->flags |= FUNCTION_STRAY_BYTES;
	}
	function->size = (uint32_t)(end - function->address);
	function->flags |= sweep.runs_on ? FUNCTION_RUNS_ON : 0;
	function->flags |= function->fde ? FUNCTION_MID_FRAME : 0;
	take_calls(finder, sweep.is_code, sweep.end);
	if (!sweep.is_code)
		read_calls(finder, sweep.end, end);
	if (!(function->flags & FUNCTION_CRTSTUFF))
		finder->found_kinds |= sweep.kinds;
}

/* -fsanitize=kcfi puts a hash before each function, where instructions have a fixed size. */
static bool is_type_hash(const struct program *program, const struct function *function,
			 uint64_t limit)
{
	return program->decoder->alignment != 1 && !function->name && function->size <= 4 &&
	       function->address + 4 == limit &&
	       (function->flags & (FUNCTION_STRAY_BYTES | FUNCTION_RUNS_ON));
}

/* Zig's own linker never clears the room after a function, nor BOLT the code that it has moved. */
static bool may_be_stale(const struct program *program, uint64_t address)
{
	return program->unwind.is_by_zig ||
	       text_equal(code_map_find(&program->code, address)->section_name, ".bolt.org.text");
}

/* Only in a file with all its symbols are such bytes sure to be unused. */
static uint64_t pass_stale_bytes(struct finder *finder, uint64_t start, uint64_t end)
{
	const struct image *image = finder->program->image;

	if (!image->debug && !image_section_of_type(image, SHT_SYMTAB))
		ARRAY_PUSH(&finder->found, (struct function){ .address = start,
							      .size = (uint32_t)(end - start),
							      .flags = FUNCTION_STRAY_BYTES });
	return end;
}

/* Adds the gap's functions. Calls split them once they are known. */
static void split(struct finder *finder, struct address_range gap)
{
	const struct function_list *list = &finder->program->list;
	const uint64_t end = gap.end;
	uint64_t start = gap.address;
	size_t label = COUNT_BELOW(&list->labels, start);
	uint64_t sure_start = start;
	const bool is_stale = may_be_stale(finder->program, start);
	uint64_t called = is_stale ? end : next_called(finder, start, end);

	for (;;) {
		while (label_address(list, label, end) < start)
			label++;
		start = sweep_skip_filler(finder->program, start,
					  label_address(list, label, called));
		if (start >= end)
			break;

		struct function function = { .address = start };
		if (label_address(list, label, end) == start) {
			function = list->labels.items[label++];
		} else if (is_stale) {
			start = pass_stale_bytes(finder, start, label_address(list, label, end));
			continue;
		}
		if (called == start) {
			function.flags |= FUNCTION_CALLED;
			called = next_called(finder, start + 1, end);
		}
		if (sure_start <= start)
			sure_start = next_sure_start(list, label, end);

		const uint64_t limit = called < sure_start ? called : sure_start;
		function.fde = eh_frame_find(&finder->program->unwind, start);
		measure(finder, &function, limit, end);
		if (!is_type_hash(finder->program, &function, limit))
			ARRAY_PUSH(&finder->found, function);
		start = function_end(&function);
	}
}

static void read_calls_of_known_functions(struct finder *finder)
{
	const struct functions *known = &finder->program->list.functions;

	for (size_t i = 0; i < known->count; i++) {
		finder->believed_from = 0;
		read_calls(finder, known->items[i].address, function_end(&known->items[i]));
	}
}

/* The first reading notes the calls. The second starts over, and splits the code at them too. */
static void split_gaps(struct finder *finder)
{
	finder->found.count = 0;
	for (size_t i = 0; i < finder->gaps.count; i++)
		split(finder, finder->gaps.items[i]);
}

/* Both lists are sorted, and merging from the end needs no third. */
static void merge(struct functions *all, const struct functions *added)
{
	size_t old = all->count;

	ARRAY_RESERVE(all, old + added->count);
	all->count += added->count;
	for (size_t left = added->count; left > 0;) {
		struct function *place = &all->items[old + left - 1];

		if (old > 0 && all->items[old - 1].address > added->items[left - 1].address)
			*place = all->items[--old];
		else
			*place = added->items[--left];
	}
}

static void fill_gaps(struct program *program)
{
	AUTO_FREE uint64_t *called = memory_new(program->code.total_size / 64 + 1, sizeof(*called));
	struct finder finder = { .program = program, .called = called, .sweeper.program = program };

	find_gaps(&finder);
	add_startup_functions(&finder);
	split_gaps(&finder);
	/* Nearly every file has a gap with only crtbegin or stubs, which is no reason to go on. */
	if (finder.found_kinds & (EVENTS_CALLING | EVENT_OTHER | EVENT_INVALID | EVENT_UNUSUAL)) {
		read_calls_of_known_functions(&finder);
		finder.knows_calls = true;
		split_gaps(&finder);
	}
	merge(&program->list.functions, &finder.found);
	free(finder.found.items);
	free(finder.gaps.items);
	sweeper_clear(&finder.sweeper);
}

bool program_load(struct program *program, const struct image *image, struct error *error)
{
	*program = (struct program){ .image = image, .decoder = decoder_for(image->arch) };
	if (!code_map_read(&program->code, image, error) ||
	    !eh_frame_read(&program->unwind, image, error) ||
	    (program->decoder && !relocations_read(&program->relocations, image, error)) ||
	    !tables_list_functions(program, error))
		return false;
	if (program->decoder)
		fill_gaps(program);
	return true;
}
