#include "discover/gaps.h"

#include <stdlib.h>

#include "base/sorted.h"
#include "base/text.h"
#include "discover/call_marks.h"
#include "discover/sweep.h"
#include "verify/judge.h"
#include "verify/startup.h"

enum {
	NEAR = 4096,
	NEAR_COUNT = 16384,
	PREFETCH_DISTANCE = 8,
	USUAL_FUNCTION_SIZE = 256,
	/* Data that decodes as this many bytes of believable code is too rare to matter. */
	BELIEVABLE_SIZE = 64,
};

struct gap {
	uint64_t address;
	uint64_t end;
	bool has_rows; /* an FDE reaches into it */
};

/* What the first reading showed of a function. Most stay the same once the calls are known. */
struct glimpse {
	uint64_t address;
	uint32_t size;
	uint16_t horizon; /* how far the sweep's horizon lies past the function's end */
	bool is_framed;
	bool is_leaf;
};

struct filler {
	struct program *program;
	ARRAY_OF(struct gap) gaps;
	struct call_marks called;
	ARRAY_OF(struct glimpse) glimpses;
	size_t next_glimpse;
	bool knows_calls; /* all code has been read once */
	struct sweeper sweeper;
	struct walk walk;
	struct functions found;
	uint64_t believed_from; /* calls before it are too near to data */
	unsigned found_kinds;   /* of the events in them */
};

static bool has_rows(const struct program *program, uint64_t start, uint64_t end)
{
	return eh_frame_find(&program->unwind, start) ||
	       COUNT_BELOW(&program->unwind.fdes, start) != COUNT_BELOW(&program->unwind.fdes, end);
}

static void add_gap(struct filler *filler, uint64_t start, uint64_t end)
{
	const struct function_list *list = &filler->program->list;

	for (size_t i = start < end ? COUNT_BELOW(&list->data, start) : 0; start < end; i++) {
		if (i > 0 && list->data.items[i - 1].end > start)
			start = list->data.items[i - 1].end;

		const uint64_t stop = i < list->data.count && list->data.items[i].address < end
					      ? list->data.items[i].address
					      : end;
		if (sweep_skip_filler(filler->program, start, stop) < stop)
			ARRAY_PUSH(&filler->gaps,
				   (struct gap){ start, stop,
						 has_rows(filler->program, start, stop) });
		if (stop == end)
			break;
	}
}

static void find_gaps(struct filler *filler)
{
	const struct program *program = filler->program;
	size_t next = 0;

	for (size_t i = 0; i < program->code.ranges.count; i++) {
		const struct code_range *range = &program->code.ranges.items[i];
		uint64_t start = range->address;

		for (; next < program->list.functions.count; next++) {
			const struct function *function = &program->list.functions.items[next];

			if (function->address >= code_range_end(range))
				break;
			/* Each filler is a cache miss, and they are known well ahead. */
			if (next + PREFETCH_DISTANCE < program->list.functions.count &&
			    function[PREFETCH_DISTANCE].address < code_range_end(range))
				__builtin_prefetch(
					range->bytes.data +
					(function[PREFETCH_DISTANCE].address - 1 - range->address));
			add_gap(filler, start, function->address);
			start = function_end(function);
		}
		add_gap(filler, start, code_range_end(range));
	}
}

static const struct gap *gap_at(const struct filler *filler, uint64_t address)
{
	const size_t count = COUNT_BELOW(&filler->gaps, address + 1);
	const struct gap *gap = count != 0 ? &filler->gaps.items[count - 1] : NULL;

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

static void add_startup_functions(struct filler *filler)
{
	struct function_list *list = &filler->program->list;
	const struct startup_list startup = startup_find(filler->program);

	for (size_t i = 0; i < startup.functions.count; i++) {
		const struct startup_function *called = &startup.functions.items[i];
		const size_t index = COUNT_BELOW(&list->functions, called->address);

		if (index < list->functions.count &&
		    list->functions.items[index].address == called->address)
			list->functions.items[index].flags |= called->flags;
		else if (gap_at(filler, called->address))
			ARRAY_PUSH(&list->labels,
				   (struct function){ .address = called->address,
						      .flags = called->flags | FUNCTION_CALLED });
	}
	free(startup.functions.items);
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

/* Data that happens to decode as a call must not cut a function in two. */
static void take_calls(struct filler *filler, bool is_code, uint64_t end)
{
	if (!is_code)
		filler->believed_from = end + BELIEVABLE_SIZE;
	if (end > filler->believed_from)
		call_marks_add(&filler->called, filler->sweeper.calls.items,
			       filler->sweeper.calls.count);
	filler->sweeper.calls.count = 0;
}

static void judge_and_remember(struct filler *filler, struct function *function, struct sweep sweep)
{
	if (sweep_copy_scan(&filler->sweeper, function, &filler->walk.scan))
		judge_in_passing(&filler->walk, filler->program, function);
	if (filler->knows_calls || sweep.runs_on || sweep.horizon - sweep.end > UINT16_MAX)
		return;
	ARRAY_PUSH(&filler->glimpses,
		   (struct glimpse){ .address = function->address,
				     .size = function->size,
				     .horizon = (uint16_t)(sweep.horizon - sweep.end),
				     .is_framed = function->flags & FUNCTION_SEEN_FRAMED,
				     .is_leaf = function->flags & FUNCTION_SEEN_LEAF });
}

/* Takes the size and verdict from a glimpse, if it shows all that a sweep up to `limit` would. */
static bool use_glimpse(struct filler *filler, struct function *function, uint64_t limit)
{
	if (!filler->knows_calls || function->name || function->fde)
		return false;
	for (; filler->next_glimpse < filler->glimpses.count; filler->next_glimpse++) {
		const struct glimpse *glimpse = &filler->glimpses.items[filler->next_glimpse];

		if (glimpse->address < function->address)
			continue;
		if (glimpse->address > function->address ||
		    glimpse->address + glimpse->size + glimpse->horizon > limit)
			break;
		/* The filler before each is a cache miss. */
		if (filler->next_glimpse + PREFETCH_DISTANCE < filler->glimpses.count)
			__builtin_prefetch(code_map_bytes(&filler->program->code,
							  glimpse[PREFETCH_DISTANCE].address - 1)
						   .data);
		function->size = glimpse->size;
		function->flags |= (glimpse->is_framed ? FUNCTION_SEEN_FRAMED : 0) |
				   (glimpse->is_leaf ? FUNCTION_SEEN_LEAF : 0);
		return true;
	}
	return false;
}

/* For code whose functions need not be told apart: those in the tables, and what follows data. */
static void read_calls(struct filler *filler, uint64_t start, uint64_t end, bool keeps_glimpses)
{
	while ((start = sweep_skip_filler(filler->program, start, end)) < end) {
		const struct sweep sweep = sweep_function(&filler->sweeper, start, end, end);
		struct function function = { .address = start,
					     .size = (uint32_t)(sweep.end - start) };

		if (keeps_glimpses && sweep.horizon < end && sweep.end > filler->believed_from)
			judge_and_remember(filler, &function, sweep);
		start = sweep.end + !sweep.is_code;
		take_calls(filler, sweep.is_code, start);
	}
}

static bool is_all_code(struct filler *filler, uint64_t start, uint64_t limit, uint64_t gap_end)
{
	while ((start = sweep_skip_filler(filler->program, start, limit)) < limit) {
		const struct sweep sweep = sweep_function(&filler->sweeper, start, limit, gap_end);

		if (!sweep.is_code)
			return false;
		start = sweep.end;
	}
	return true;
}

static void measure(struct filler *filler, struct function *function, uint64_t limit,
		    uint64_t gap_end)
{
	const struct program *program = filler->program;
	const struct sweep sweep =
		sweep_function(&filler->sweeper, function->address, limit, gap_end);
	uint64_t end = sweep.end;

	/* A global label may name constants, but those do not read as code from end to end. */
	if ((function->flags & (FUNCTION_GLOBAL | FUNCTION_CALLED)) == FUNCTION_GLOBAL &&
	    sweep.is_code && !sweep.runs_on && is_all_code(filler, end, limit, gap_end))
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
	take_calls(filler, sweep.is_code, sweep.end);
	/* A glimpse says nothing of a further limit than its own, and a local label sets none. */
	if (!sweep.is_code)
		read_calls(filler, sweep.end, end, !filler->knows_calls && end == limit);
	else
		judge_and_remember(filler, function, sweep);
	if (!(function->flags & FUNCTION_CRTSTUFF))
		filler->found_kinds |= sweep.kinds;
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
	return program->unwind.has_spare_room ||
	       text_equal(code_map_find(&program->code, address)->section_name, ".bolt.org.text");
}

/* Only in a file with all its symbols are such bytes sure to be unused. */
static uint64_t pass_stale_bytes(struct filler *filler, uint64_t start, uint64_t end)
{
	const struct image *image = filler->program->image;

	if (!image->debug && !image_section_of_type(image, SHT_SYMTAB))
		ARRAY_PUSH(&filler->found, (struct function){ .address = start,
							      .size = (uint32_t)(end - start),
							      .flags = FUNCTION_STRAY_BYTES });
	return end;
}

/* Adds the gap's functions. Calls split them once they are known. */
static void split(struct filler *filler, struct gap gap)
{
	const struct function_list *list = &filler->program->list;
	const uint64_t end = gap.end;
	uint64_t start = gap.address;
	size_t label = COUNT_BELOW(&list->labels, start);
	uint64_t sure_start = start;
	const bool is_stale = may_be_stale(filler->program, start);
	uint64_t called = filler->knows_calls && !is_stale
				  ? call_marks_next(&filler->called, start, end)
				  : end;

	for (;;) {
		while (label_address(list, label, end) < start)
			label++;
		start = sweep_skip_filler(filler->program, start,
					  label_address(list, label, called));
		if (start >= end)
			break;

		struct function function = { .address = start };
		if (label_address(list, label, end) == start) {
			function = list->labels.items[label++];
		} else if (is_stale) {
			start = pass_stale_bytes(filler, start, label_address(list, label, end));
			continue;
		}
		if (called == start) {
			function.flags |= FUNCTION_CALLED;
			called = call_marks_next(&filler->called, start + 1, end);
		}
		if (sure_start <= start)
			sure_start = next_sure_start(list, label, end);

		const uint64_t limit = called < sure_start ? called : sure_start;
		function.fde = gap.has_rows ? eh_frame_find(&filler->program->unwind, start) : NULL;
		if (!use_glimpse(filler, &function, limit))
			measure(filler, &function, limit, end);
		if (!is_type_hash(filler->program, &function, limit))
			ARRAY_PUSH(&filler->found, function);
		start = function_end(&function);
	}
}

/* Far cheaper than a scan of the function, and nearly always false. `near_gap` spares most
 * searches. */
static bool may_call_into_gap(const struct filler *filler, const struct function *function,
			      const bool *near_gap)
{
	const struct program *program = filler->program;
	const struct bytes code = program_code_of(program, function);
	int64_t displacement = 0;

	if (program->image->type == ET_REL || !program->decoder->find_call)
		return true;
	for (size_t offset = 0;
	     (offset = program->decoder->find_call(code, offset, &displacement)) < code.size;
	     offset += program->decoder->alignment) {
		const uint64_t target = function->address + offset + (uint64_t)displacement;

		if (near_gap[target / NEAR % NEAR_COUNT] && gap_at(filler, target))
			return true;
	}
	return false;
}

static void read_calls_of_known_functions(struct filler *filler)
{
	const struct functions *known = &filler->program->list.functions;
	AUTO_FREE bool *near_gap = memory_new(NEAR_COUNT, sizeof(*near_gap));

	for (size_t i = 0; i < filler->gaps.count; i++) {
		const struct gap gap = filler->gaps.items[i];

		for (uint64_t page = gap.address / NEAR; page <= gap.end / NEAR; page++)
			near_gap[page % NEAR_COUNT] = true;
	}
	for (size_t i = 0; i < known->count; i++) {
		filler->believed_from = 0;
		if (may_call_into_gap(filler, &known->items[i], near_gap))
			read_calls(filler, known->items[i].address, function_end(&known->items[i]),
				   false);
	}
}

/* The first reading notes the calls. The second starts over, and splits the code at them too. */
static void split_gaps(struct filler *filler)
{
	filler->found.count = 0;
	for (size_t i = 0; i < filler->gaps.count; i++)
		split(filler, filler->gaps.items[i]);
}

/* Both lists are sorted; merging into the longer, from the end, needs no third array. */
static void merge(struct functions *all, struct functions *added)
{
	if (added->count > all->count) {
		const struct functions shorter = *all;

		*all = *added;
		*added = shorter;
	}

	size_t old = all->count;
	size_t left = added->count;
	ARRAY_RESERVE(all, old + left);
	all->count = old + left;
	while (left > 0) {
		struct function *place = &all->items[old + left - 1];

		if (old > 0 && all->items[old - 1].address > added->items[left - 1].address)
			*place = all->items[--old];
		else
			*place = added->items[--left];
	}
	free(added->items);
}

/* Long lists that grew by steps would be copied, and touch twice the memory. */
static void expect_functions(struct filler *filler)
{
	uint64_t size = 0;

	for (size_t i = 0; i < filler->gaps.count; i++)
		size += filler->gaps.items[i].end - filler->gaps.items[i].address;
	ARRAY_RESERVE(&filler->found, size / USUAL_FUNCTION_SIZE);
	ARRAY_RESERVE(&filler->glimpses, size / USUAL_FUNCTION_SIZE);
}

void gaps_fill(struct program *program)
{
	struct filler filler = { .program = program,
				 .called.program = program,
				 .sweeper.program = program };

	find_gaps(&filler);
	add_startup_functions(&filler);
	expect_functions(&filler);
	split_gaps(&filler);
	/* Nearly every file has a gap with only crtbegin or stubs, which is no reason to go on. */
	if (filler.found_kinds & (EVENTS_CALLING | EVENT_OTHER | EVENT_INVALID | EVENT_UNUSUAL)) {
		read_calls_of_known_functions(&filler);
		filler.knows_calls = true;
		split_gaps(&filler);
	}
	call_marks_clear(&filler.called);
	free(filler.glimpses.items);
	merge(&program->list.functions, &filler.found);
	judge_confirm_in_passing(&filler.walk, program);
	free(filler.gaps.items);
	sweeper_clear(&filler.sweeper);
	walk_clear(&filler.walk);
}
