#include "verify/verify.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/sorted.h"
#include "base/workers.h"
#include "discover/discover.h"
#include "verify/analysis.h"
#include "verify/filter.h"
#include "verify/wrong_code.h"

enum {
	FUNCTIONS_PER_BATCH = 64,
	CODE_PER_THREAD = 1 << 17,
	/* Pieces that pass a frame along a longer chain than this are unknown. */
	MOST_ROUNDS = 16,
};

struct job {
	struct verifier *verifier;
	struct walk *walks; /* one for each worker */
	atomic_size_t next_function;
};

static struct judgement judge(struct walk *walk, const struct program *program,
			      const struct function *function)
{
	const enum verdict verdict = filter_function(walk, program, function);

	if (verdict == VERDICT_UNKNOWN)
		return analyse_function(walk, program, function, (struct side_entries){ 0 });
	return (struct judgement){ .verdict = (uint8_t)verdict,
				   .has_frame = verdict == VERDICT_FRAMED };
}

static void judge_batches(void *context, unsigned worker)
{
	struct job *job = context;
	const struct program *program = &job->verifier->program;
	const size_t count = program->list.functions.count;
	struct judgement *judgements = job->verifier->judgements;
	/* Side by side in the job, two threads' walks would fight for a cache line. */
	struct walk walk = { 0 };

	for (size_t first;
	     (first = atomic_fetch_add(&job->next_function, FUNCTIONS_PER_BATCH)) < count;) {
		for (size_t i = first; i < count && i < first + FUNCTIONS_PER_BATCH; i++)
			judgements[i] = judge(&walk, program, &program->list.functions.items[i]);
	}
	job->walks[worker] = walk;
}

struct side_entries verifier_entries_into(const struct verifier *verifier,
					  const struct function *function)
{
	const size_t first = COUNT_BELOW(&verifier->entries, function->address);
	const size_t count = COUNT_BELOW(&verifier->entries, function_end(function)) - first;

	return (struct side_entries){ count ? verifier->entries.items + first : NULL, count };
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

static bool is_known(const struct verifier *verifier, size_t known_count,
		     const struct side_entry *entry)
{
	const struct side_entry *known = verifier->entries.items;

	for (size_t i = sorted_count_below(known, known_count, sizeof(*known), entry->address);
	     i < known_count && known[i].address == entry->address; i++) {
		if (compare_entries(&known[i], entry) == 0)
			return true;
	}
	return false;
}

/* Moves the walk's exits that are news into the entries, and flags the functions they go to. */
static bool take_exits(struct verifier *verifier, struct walk *walk, bool *stale)
{
	const struct function_list *list = &verifier->program.list;
	const size_t known_count = verifier->entries.count;

	if (walk->exits.count != 0)
		qsort(walk->exits.items, walk->exits.count, sizeof(struct side_entry),
		      compare_entries);
	for (size_t i = 0; i < walk->exits.count; i++) {
		const struct side_entry *entry = &walk->exits.items[i];

		if ((i > 0 && compare_entries(entry - 1, entry) == 0) ||
		    is_known(verifier, known_count, entry))
			continue;
		ARRAY_PUSH(&verifier->entries, *entry);
		stale[function_list_find(list, entry->address) - list->functions.items] = true;
	}
	walk->exits.count = 0;
	SORT_BY_ADDRESS(&verifier->entries);
	return verifier->entries.count != known_count;
}

static void judge_side_entries(struct verifier *verifier, struct walk *walk)
{
	const struct program *program = &verifier->program;
	AUTO_FREE bool *stale = memory_new(program->list.functions.count, sizeof(*stale));

	for (unsigned round = 0; take_exits(verifier, walk, stale); round++) {
		for (size_t i = 0; i < program->list.functions.count; i++) {
			const struct function *function = &program->list.functions.items[i];
			struct judgement *judgement = &verifier->judgements[i];

			if (!stale[i])
				continue;
			stale[i] = false;
			if (round < MOST_ROUNDS)
				*judgement =
					analyse_function(walk, program, function,
							 verifier_entries_into(verifier, function));
			else if (judgement->reason == REASON_NONE)
				*judgement = (struct judgement){ .verdict = VERDICT_UNKNOWN,
								 .reason = REASON_TOO_MANY_STATES };
		}
	}
}

bool verifier_run(struct verifier *verifier, const struct image *image, unsigned threads,
		  struct error *error)
{
	*verifier = (struct verifier){ 0 };
	if (!program_load(&verifier->program, image, error))
		return false;

	const uint64_t useful = verifier->program.code.total_size / CODE_PER_THREAD;
	const unsigned workers = workers_choose(useful, threads);
	AUTO_FREE struct walk *walks = memory_new(workers, sizeof(*walks));
	struct job job = { .verifier = verifier, .walks = walks };

	verifier->judgements =
		memory_new(verifier->program.list.functions.count, sizeof(struct judgement));
	workers_run(workers, judge_batches, &job);
	for (unsigned worker = 1; worker < workers; worker++) {
		for (size_t i = 0; i < walks[worker].exits.count; i++)
			ARRAY_PUSH(&walks[0].exits, walks[worker].exits.items[i]);
		walk_clear(&walks[worker]);
	}
	judge_side_entries(verifier, &walks[0]);
	walk_clear(&walks[0]);
	return true;
}

void verifier_clear(struct verifier *verifier)
{
	program_clear(&verifier->program);
	free(verifier->judgements);
	free(verifier->entries.items);
	*verifier = (struct verifier){ 0 };
}

struct finding finding_of(const struct function *function, struct judgement judgement)
{
	return (struct finding){
		.name = function->name,
		.address = function->address,
		.size = function->size,
		.at = function->address + judgement.at,
		.verdict = judgement.verdict,
		.reason = judgement.reason,
		.has_frame = judgement.has_frame,
	};
}

static void add_finding(struct verification *result, const struct verifier *verifier, size_t index,
			struct verify_options options)
{
	const struct function *function = &verifier->program.list.functions.items[index];
	struct finding finding = finding_of(function, verifier->judgements[index]);
	const enum harm_search needed =
		finding.verdict == VERDICT_VIOLATION ? HARM_SEARCH_VIOLATIONS : HARM_SEARCH_ALL;

	if (finding.has_frame && options.harm_search >= needed)
		wrong_code_find(&verifier->program, function, &finding);
	result->counts[finding.verdict]++;
	if (options.list_all || finding.verdict == VERDICT_VIOLATION ||
	    finding.verdict == VERDICT_UNKNOWN)
		ARRAY_PUSH(&result->findings, finding);
}

bool verify_image(const struct image *image, struct verify_options options,
		  struct verification *result, struct error *error)
{
	AUTO(verifier_clear) struct verifier verifier = { 0 };

	*result = (struct verification){ 0 };
	if (!verifier_run(&verifier, image, options.threads, error))
		return false;
	for (size_t i = 0; i < verifier.program.list.functions.count; i++)
		add_finding(result, &verifier, i, options);
	if (options.keeps_unwind) {
		result->unwind = verifier.program.unwind;
		verifier.program.unwind = (struct eh_frame){ 0 };
	}
	return true;
}

void verification_clear(struct verification *result)
{
	free(result->findings.items);
	eh_frame_clear(&result->unwind);
	*result = (struct verification){ 0 };
}
