#include "verify/analysis.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/sorted.h"
#include "base/workers.h"
#include "discover/discover.h"

enum {
	FUNCTIONS_PER_BATCH = 64,
	CODE_PER_THREAD = 1 << 17,
	/* Pieces that pass a frame along a longer chain than this are unknown. */
	MOST_ROUNDS = 16,
};

struct job {
	struct analysis *analysis;
	struct walk *walks; /* one for each worker */
	atomic_size_t next_function;
};

static void judge_batches(void *context, unsigned worker)
{
	struct job *job = context;
	const struct program *program = &job->analysis->program;
	const size_t count = program->list.functions.count;
	struct judgement *judgements = job->analysis->judgements;
	/* Side by side in the job, two threads' walks would fight for a cache line. */
	struct walk walk = { 0 };

	for (size_t first;
	     (first = atomic_fetch_add(&job->next_function, FUNCTIONS_PER_BATCH)) < count;) {
		for (size_t i = first; i < count && i < first + FUNCTIONS_PER_BATCH; i++)
			judgements[i] =
				judge_function(&walk, program, &program->list.functions.items[i],
					       (struct side_entries){ 0 });
	}
	job->walks[worker] = walk;
}

struct side_entries analysis_entries_into(const struct analysis *analysis,
					  const struct function *function)
{
	const size_t first = COUNT_BELOW(&analysis->entries, function->address);
	const size_t count = COUNT_BELOW(&analysis->entries, function_end(function)) - first;

	return (struct side_entries){ count ? analysis->entries.items + first : NULL, count };
}

/* A total order, so that verdicts do not depend on which thread found an entry first. */
static int compare_entries(const void *a, const void *b)
{
	const struct side_entry *left = a;
	const struct side_entry *right = b;

	if (left->address != right->address)
		return left->address < right->address ? -1 : 1;
	return memcmp(&left->state, &right->state, sizeof(left->state));
}

static bool same_entry(const struct side_entry *a, const struct side_entry *b)
{
	return compare_entries(a, b) == 0;
}

static bool is_known(const struct analysis *analysis, size_t known_count,
		     const struct side_entry *entry)
{
	const struct side_entry *known = analysis->entries.items;

	for (size_t i = sorted_count_below(known, known_count, sizeof(*known), entry->address);
	     i < known_count && known[i].address == entry->address; i++) {
		if (same_entry(&known[i], entry))
			return true;
	}
	return false;
}

/* Moves the walk's exits that are news into the entries, and flags the functions they go to. */
static bool take_exits(struct analysis *analysis, struct walk *walk, bool *stale)
{
	const struct function_list *list = &analysis->program.list;
	const size_t known_count = analysis->entries.count;

	if (walk->exits.count != 0)
		qsort(walk->exits.items, walk->exits.count, sizeof(struct side_entry),
		      compare_entries);
	for (size_t i = 0; i < walk->exits.count; i++) {
		const struct side_entry *entry = &walk->exits.items[i];

		if ((i > 0 && same_entry(entry - 1, entry)) ||
		    is_known(analysis, known_count, entry))
			continue;
		ARRAY_PUSH(&analysis->entries, *entry);
		stale[function_list_find(list, entry->address) - list->functions.items] = true;
	}
	walk->exits.count = 0;
	SORT_BY_ADDRESS(&analysis->entries);
	return analysis->entries.count != known_count;
}

static void judge_side_entries(struct analysis *analysis, struct walk *walk)
{
	const struct program *program = &analysis->program;
	AUTO_FREE bool *stale = memory_new(program->list.functions.count, sizeof(*stale));

	for (unsigned round = 0; take_exits(analysis, walk, stale); round++) {
		for (size_t i = 0; i < program->list.functions.count; i++) {
			const struct function *function = &program->list.functions.items[i];
			struct judgement *judgement = &analysis->judgements[i];

			if (!stale[i])
				continue;
			stale[i] = false;
			if (round < MOST_ROUNDS)
				*judgement =
					judge_function(walk, program, function,
						       analysis_entries_into(analysis, function));
			else if (judgement->reason == REASON_NONE)
				*judgement = judgement_because(REASON_TOO_MANY_STATES);
		}
	}
}

bool analysis_run(struct analysis *analysis, const struct image *image, unsigned threads,
		  struct error *error)
{
	*analysis = (struct analysis){ 0 };
	if (!program_load(&analysis->program, image, error))
		return false;

	const uint64_t useful = analysis->program.code.total_size / CODE_PER_THREAD;
	const unsigned workers = workers_choose(useful, threads);
	AUTO_FREE struct walk *walks = memory_new(workers, sizeof(*walks));
	struct job job = { .analysis = analysis, .walks = walks };

	analysis->judgements =
		memory_new(analysis->program.list.functions.count, sizeof(struct judgement));
	workers_run(workers, judge_batches, &job);
	for (unsigned worker = 1; worker < workers; worker++) {
		for (size_t i = 0; i < walks[worker].exits.count; i++)
			ARRAY_PUSH(&walks[0].exits, walks[worker].exits.items[i]);
		walk_clear(&walks[worker]);
	}
	judge_side_entries(analysis, &walks[0]);
	walk_clear(&walks[0]);
	return true;
}

void analysis_clear(struct analysis *analysis)
{
	program_clear(&analysis->program);
	free(analysis->judgements);
	free(analysis->entries.items);
	*analysis = (struct analysis){ 0 };
}

struct finding analysis_finding(const struct analysis *analysis, size_t function_index)
{
	const struct function *function = &analysis->program.list.functions.items[function_index];
	const struct judgement *judgement = &analysis->judgements[function_index];

	return (struct finding){
		.name = function->name,
		.address = function->address,
		.size = function->size,
		.at = function->address + judgement->at,
		.verdict = judgement->verdict,
		.reason = judgement->reason,
		.has_frame = judgement->has_frame,
		.has_fde = function->fde != NULL,
	};
}
