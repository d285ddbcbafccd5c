#include "verify/gaps.h"

#include <stdlib.h>

#include "base/sorted.h"
#include "verify/startup.h"
#include "verify/sweep.h"

/* Two that are called from the arrays, and two before them that they call. */
enum {
	CRTSTUFF_FUNCTIONS = 4
};

struct gap {
	uint64_t address;
	uint64_t end;
};

struct filler {
	struct program *program;
	ARRAY_OF(struct gap) gaps;
	ARRAY_OF(struct function) found;
};

static uint64_t skip_padding(const struct program *program, uint64_t start, uint64_t limit)
{
	const uint64_t alignment = program->decoder->alignment;

	start += -start % alignment;
	if (start >= limit)
		return limit;
	return start + decoder_skip_padding(program->decoder,
					    bytes_slice(code_map_bytes(&program->code, start), 0,
							limit - start));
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
		if (skip_padding(filler->program, start, stop) < stop)
			ARRAY_PUSH(&filler->gaps, (struct gap){ start, stop });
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
			add_gap(filler, start, function->address);
			start = function_end(function);
		}
		add_gap(filler, start, code_range_end(range));
	}
}

static bool is_in_gap(const struct filler *filler, uint64_t address)
{
	const size_t count = COUNT_BELOW(&filler->gaps, address + 1);

	return count != 0 && address < filler->gaps.items[count - 1].end;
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
		else if (is_in_gap(filler, called->address))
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

static bool is_all_code(const struct program *program, uint64_t start, uint64_t limit)
{
	while ((start = skip_padding(program, start, limit)) < limit) {
		const struct sweep sweep = sweep_function(program, start, limit);

		if (!sweep.is_code)
			return false;
		start = sweep.end;
	}
	return true;
}

static void measure(const struct program *program, struct function *function, uint64_t limit)
{
	const struct sweep sweep = sweep_function(program, function->address, limit);
	uint64_t end = sweep.end;

	/* A global label may name constants, but those do not read as code from end to end. */
	if ((function->flags & (FUNCTION_GLOBAL | FUNCTION_CALLED)) == FUNCTION_GLOBAL &&
	    sweep.is_code && !sweep.runs_on && is_all_code(program, end, limit))
		function->flags |= FUNCTION_CALLED;
	if (!sweep.is_code && (function->flags & FUNCTION_CALLED)) {
		end = limit;
	} else if (!sweep.is_code) {
		end = label_address(&program->list, COUNT_BELOW(&program->list.labels, end + 1),
				    limit);
		function->flags |= FUNCTION_STRAY_BYTES;
	}
	function->size = (uint32_t)((end < limit ? end : limit) - function->address);
	function->flags |= sweep.runs_on ? FUNCTION_RUNS_ON : 0;
	function->fde = eh_frame_find(&program->unwind, function->address);
	function->flags |= function->fde ? FUNCTION_MID_FRAME : 0;
}

static void split_gap(struct filler *filler, struct gap gap)
{
	const struct function_list *list = &filler->program->list;
	uint64_t limit = gap.address;

	for (uint64_t start = gap.address;;) {
		size_t label = COUNT_BELOW(&list->labels, start);

		start = skip_padding(filler->program, start, label_address(list, label, gap.end));
		if (start >= gap.end)
			break;

		struct function function = { .address = start };
		if (label_address(list, label, gap.end) == start)
			function = list->labels.items[label++];
		if (limit <= start)
			limit = next_sure_start(list, label, gap.end);
		measure(filler->program, &function, limit);
		ARRAY_PUSH(&filler->found, function);
		start = function_end(&function);
	}
}

static void split_gaps(struct filler *filler)
{
	filler->found.count = 0;
	for (size_t i = 0; i < filler->gaps.count; i++)
		split_gap(filler, filler->gaps.items[i]);
}

/* Nearly every file has a gap with crtbegin in it, which is no reason to read all the calls. */
static bool found_more_than_crtstuff(const struct filler *filler)
{
	const size_t count = filler->found.count;

	return count > CRTSTUFF_FUNCTIONS ||
	       (count != 0 && !(filler->found.items[count - 1].flags & FUNCTION_CRTSTUFF));
}

static void note_call_target(void *context, uint64_t target)
{
	struct filler *filler = context;

	if (is_in_gap(filler, target))
		ARRAY_PUSH(&filler->program->list.labels,
			   (struct function){ .address = target, .flags = FUNCTION_CALLED });
}

/* Far cheaper than decoding the function, and nearly always false. */
static bool may_call_into_gap(const struct filler *filler, const struct function *function)
{
	const struct program *program = filler->program;
	const struct bytes code = program_code_of(program, function);
	int64_t displacement = 0;

	if (program->image->type == ET_REL)
		return true;
	for (size_t offset = 0;
	     (offset = program->decoder->find_call(code, offset, &displacement)) < code.size;
	     offset += program->decoder->alignment) {
		if (is_in_gap(filler, function->address + offset + (uint64_t)displacement))
			return true;
	}
	return false;
}

static void add_calls_of(struct filler *filler, const struct function *functions, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		if (!(functions[i].flags & FUNCTION_STRAY_BYTES) &&
		    may_call_into_gap(filler, &functions[i]))
			sweep_calls(filler->program, &functions[i], note_call_target, filler);
	}
}

static void add_call_targets(struct filler *filler)
{
	struct function_list *list = &filler->program->list;

	add_calls_of(filler, list->functions.items, list->functions.count);
	add_calls_of(filler, filler->found.items, filler->found.count);
	join_labels(list);
}

/* Both lists are sorted; merging from the end needs no second array. */
static void merge_found(struct filler *filler)
{
	struct function_list *list = &filler->program->list;
	size_t old = list->functions.count;
	size_t found = filler->found.count;

	ARRAY_RESERVE(&list->functions, old + found);
	list->functions.count = old + found;
	while (found > 0) {
		struct function *place = &list->functions.items[old + found - 1];

		if (old > 0 &&
		    list->functions.items[old - 1].address > filler->found.items[found - 1].address)
			*place = list->functions.items[--old];
		else
			*place = filler->found.items[--found];
	}
}

void gaps_fill(struct program *program)
{
	struct filler filler = { .program = program };

	find_gaps(&filler);
	add_startup_functions(&filler);
	split_gaps(&filler);
	if (found_more_than_crtstuff(&filler)) {
		add_call_targets(&filler);
		split_gaps(&filler);
	}
	merge_found(&filler);
	free(filler.gaps.items);
	free(filler.found.items);
}
