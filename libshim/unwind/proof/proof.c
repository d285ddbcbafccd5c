#include "unwind/proof/proof.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/sorted.h"
#include "base/workers.h"
#include "discover/startup_code.h"
#include "verify/analysis.h"

enum {
	ENTRIES_PER_BATCH = 64,
	CODE_PER_THREAD = 1 << 16,
};

struct worker {
	struct conclusions elsewhere;
	size_t first_damaged; /* or SIZE_MAX */
};

struct job {
	const struct table *table;
	struct conclusion *conclusions; /* one for each entry */
	struct worker *workers;
	atomic_size_t next_entry;
};

/* An unwinder finds only one of two entries that overlap, and to skip them keeps the time linear.
 */
static void doubt_overlaps(const struct table *table, struct conclusion *conclusions)
{
	uint64_t end = 0;

	for (size_t i = 0; i < table_count(table); i++) {
		const struct table_entry entry = table_entry(table, i);

		if (entry.address < end)
			conclusions[i] = (struct conclusion){ .address = entry.address,
							      .at = entry.address,
							      .size = entry.size,
							      .standing = STANDING_UNDECIDED,
							      .doubt = DOUBT_OVERLAP };
		else if (code_map_bytes(&table->program->code, entry.address).size >= entry.size)
			end = entry.address + entry.size;
	}
}

static void prove_batches(void *context, unsigned number)
{
	struct job *job = context;
	const size_t count = table_count(job->table);
	AUTO(prover_free) struct prover *prover = prover_new(job->table);
	struct worker *worker = &job->workers[number];

	for (size_t first;
	     (first = atomic_fetch_add(&job->next_entry, ENTRIES_PER_BATCH)) < count;) {
		for (size_t i = first; i < count && i < first + ENTRIES_PER_BATCH; i++) {
			if (!job->conclusions[i].doubt &&
			    !prover_prove(prover, i, &job->conclusions[i], &worker->elsewhere,
					  NULL) &&
			    i < worker->first_damaged)
				worker->first_damaged = i;
		}
	}
}

/* A total order, so that the result does not depend on which thread came first. */
static bool outranks(const struct conclusion *new, const struct conclusion *old)
{
	if (new->standing != STANDING_WRONG)
		return old->standing == STANDING_PROVED;
	if (old->standing != STANDING_WRONG)
		return old->doubt != DOUBT_OTHER_STACK;
	if (old->is_wrong_between_calls)
		return false;
	if (new->footing != old->footing)
		return new->footing < old->footing;
	return new->at != old->at ? new->at < old->at : new->previous < old->previous;
}

static void take_accusations(const struct table *table, const struct conclusions *accusations,
			     struct conclusion *conclusions)
{
	for (size_t i = 0; i < accusations->count; i++) {
		const struct conclusion *accusation = &accusations->items[i];
		struct conclusion *conclusion = &conclusions[table_find(table, accusation->at)];

		if (outranks(accusation, conclusion))
			*conclusion = *accusation;
	}
}

static void examine_uncovered(const struct table *table, struct conclusions *conclusions)
{
	const struct function_list *list = &table->program->list;
	AUTO(prover_free) struct prover *prover = prover_new(table);
	AUTO(walk_clear) struct walk walk = { 0 };

	for (size_t i = 0; i < list->functions.count; i++) {
		const struct function *function = &list->functions.items[i];

		if (function->fde || (function->flags & FUNCTION_GO) || function->size == 0 ||
		    startup_code_is(list, i))
			continue;

		const struct conclusion conclusion =
			prover_examine(prover, function->address, function->size, NULL);
		/* No flag reaches a compiler's own helpers, such as __clang_call_terminate. */
		if (conclusion.standing != STANDING_MISSING ||
		    analyse_function(&walk, table->program, function, (struct side_entries){ 0 })
				    .reason != REASON_COMPILER_HELPER)
			ARRAY_PUSH(conclusions, conclusion);
	}
	SORT_BY_ADDRESS(conclusions);
}

bool prove_table(const struct table *table, unsigned threads, struct conclusions *conclusions,
		 struct error *error)
{
	const size_t count = table_count(table);
	const unsigned worker_count =
		workers_choose(table->program->code.total_size / CODE_PER_THREAD, threads);
	AUTO_FREE struct worker *workers = memory_new(worker_count, sizeof(*workers));
	size_t damaged = SIZE_MAX;

	*conclusions =
		(struct conclusions){ memory_new(count, sizeof(struct conclusion)), count, count };
	for (unsigned i = 0; i < worker_count; i++)
		workers[i].first_damaged = SIZE_MAX;
	doubt_overlaps(table, conclusions->items);
	workers_run(worker_count, prove_batches,
		    &(struct job){ .table = table,
				   .conclusions = conclusions->items,
				   .workers = workers });
	for (unsigned i = 0; i < worker_count; i++) {
		take_accusations(table, &workers[i].elsewhere, conclusions->items);
		free(workers[i].elsewhere.items);
		damaged = workers[i].first_damaged < damaged ? workers[i].first_damaged : damaged;
	}
	if (damaged != SIZE_MAX)
		return FAIL(error,
			    "damaged ELF file: .eh_frame has bad rows for the code at 0x%" PRIx64,
			    table_entry(table, damaged).address);
	if (!table->sframe)
		examine_uncovered(table, conclusions);
	return true;
}

void conclusions_clear(struct conclusions *conclusions)
{
	free(conclusions->items);
	*conclusions = (struct conclusions){ 0 };
}

/* Of two visits to one instruction, a wrong one says more, and then the later from the entry. */
static bool says_more(const struct proof_step *new, const struct proof_step *old)
{
	if (old->standing == STANDING_WRONG || new->standing == STANDING_WRONG)
		return old->standing != STANDING_WRONG;
	return old->footing >= FOOTING_ROW ||
	       (old->standing == STANDING_PROVED && new->footing < FOOTING_ROW);
}

/* Where an entry is not proved, it says little that a row agrees with the one before. */
static bool counts_in(const struct conclusion *conclusion, const struct proof_step *step)
{
	if (conclusion->standing == STANDING_PROVED)
		return true;
	return conclusion->doubt != DOUBT_OTHER_STACK &&
	       (step->footing < FOOTING_ROW || step->standing != STANDING_PROVED);
}

void proof_trace(const struct table *table, uint64_t address, struct proof_steps *steps)
{
	const size_t index = table_find(table, address);
	AUTO(prover_free) struct prover *prover = prover_new(table);
	struct conclusion conclusion;
	size_t kept = 0;

	steps->count = 0;
	if (index == table_count(table) || !prover_prove(prover, index, &conclusion, NULL, steps))
		return;
	SORT_BY_ADDRESS(steps);
	for (size_t i = 0; i < steps->count; i++) {
		if (!counts_in(&conclusion, &steps->items[i]))
			steps->items[i].standing = STANDING_UNDECIDED;
		if (kept == 0 || steps->items[kept - 1].address != steps->items[i].address)
			steps->items[kept++] = steps->items[i];
		else if (says_more(&steps->items[i], &steps->items[kept - 1]))
			steps->items[kept - 1] = steps->items[i];
	}
	steps->count = kept;
}
