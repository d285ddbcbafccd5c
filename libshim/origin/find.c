#include "origin/find.h"

#include "base/workers.h"
#include "origin/by_symbols.h"
#include "origin/signs.h"

enum {
	SYMBOLS_WORTH_A_THREAD = 1000,
};

struct verifying {
	struct origin_search *search;
	struct verified_file *output;
	struct error *error;
	bool has_succeeded;
};

bool origin_prepare(struct link *link, struct rewrite *replacement)
{
	return link->method->prepare && link->method->prepare(link, replacement);
}

void origin_look_ahead(struct origin_search *search)
{
	if (search->link->method->look_ahead)
		search->link->method->look_ahead(search);
}

/* The verifier starts on one thread, by listing the functions. */
static void verify_or_index(void *context, unsigned worker)
{
	AUTO(error_clear) struct error ignored = { 0 };
	struct verifying *job = context;

	if (worker == 0)
		job->has_succeeded = verified_file_verify(job->output, job->error);
	else if (aliases_open(&job->output->aliases, &job->output->image, &ignored))
		by_symbols_index(job->search);
}

bool origin_verify(struct origin_search *search, struct verified_file *output, struct error *error)
{
	struct verifying job = { .search = search, .output = output, .error = error };
	struct symbol_table table = { 0 };

	/* libelf changes its state when a table is first opened, so that comes before any thread.
	 */
	if (search->inputs.catalogues &&
	    !symbol_table_open(&table, &output->image, SHT_SYMTAB, error))
		return false;
	workers_run(workers_choose(table.count >= SYMBOLS_WORTH_A_THREAD ? 2 : 1, 0),
		    verify_or_index, &job);
	return job.has_succeeded;
}

bool origin_find(struct origin_search *search, enum effort effort, struct error *error)
{
	const struct link_method *method = search->link->method;
	bool (*const find)(struct origin_search *, struct error *) =
		effort == EFFORT_READ_INPUTS ? method->read_inputs : method->link_again;

	if (!search->origins.of)
		origin_search_restart(search);
	if (!find)
		return true;
	if (!find(search, error))
		return false;
	signs_read(search->file, &search->origins);
	return true;
}
