#include "origin/by_symbols.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/workers.h"
#include "origin/material.h"
#include "origin/symbol_index.h"

enum {
	MOST_BYTES_COMPARED = 256,
	SYMBOLS_FOR_A_WORKER = 10000,
};

/* An object defines a function that has a finding. */
struct claim {
	const struct origin *origin;
	uint32_t symbol; /* the first copy in the output */
	bool is_linked;  /* the object surely was; not every member of an archive is */
	bool is_sole;    /* no other object of the link can have defined it too */
};

/* What is known of a symbol and its copies. */
struct copies {
	uint32_t count;
	uint32_t attributed;
	uint32_t first_claim;
	uint32_t claim_count;
	const struct guess *guess;
};

/* One input file's share of the work, which one thread does. */
struct task {
	const struct matcher *matcher;
	const struct input_file *file; /* only while it is matched */
	struct origins origins;
	ARRAY_OF(struct claim) claims;
	struct definitions definitions; /* of the object at hand */
	bool has_lto;
};

struct matcher {
	struct origin_search *search;
	const struct symbol_index *index;
	bool *is_wanted;    /* by first copy */
	bool compares_code; /* some functions came from objects that cannot be read */
	struct task *tasks; /* one for each input file */
	atomic_size_t next_task;
	struct copies *copies; /* by first copy */
	struct claim *claims;  /* by symbol; then the linked ones first, in the order of the link */
	const struct origin *own_sources;
};

/* Relocations only set bits that the object leaves clear, but a linker relaxes a few instructions.
 */
static bool has_same_code(const struct image *output, const struct symbol *linked,
			  const struct object *object, const struct object_symbol *defined)
{
	const size_t size = linked->size < MOST_BYTES_COMPARED ? linked->size : MOST_BYTES_COMPARED;
	const struct bytes after = bytes_slice(image_bytes_at(output, linked->address), 0, size);
	const struct bytes before =
		bytes_slice(object_section(object, defined->section).bytes, defined->offset, size);
	size_t changed = 0;

	if (!after.data || !before.data)
		return false;
	for (size_t i = 0; i < size; i++)
		changed += (before.data[i] & ~after.data[i]) != 0;
	return changed <= size / 4;
}

/* `object` may have only its bytes, since most members of a catalogue need not be opened. */
static bool fits(const struct matcher *matcher, uint32_t symbol, struct object *object,
		 const struct definition *definition)
{
	if (!matcher->compares_code)
		return true;
	if (object->section_count == 0 && !object_open(object, object->bytes))
		return false;

	const struct verified_file *file = matcher->search->file;
	const struct symbol *linked = &file->aliases.symbols.items[symbol];
	const struct object_symbol defined = object_symbol(object, definition->symbol);
	return matcher->index->ignores_sizes
		       ? linked->size <= defined.size
		       : has_same_code(&file->image, linked, object, &defined);
}

/* An object to match. */
struct candidate {
	bool is_member;
	const char *member; /* its name, unless it has an origin already */
	struct object object;
	const struct origin *origin; /* NULL until it is needed */
	const struct definition *definitions;
	size_t count;
};

static void add_claims(struct task *task, struct candidate *candidate)
{
	const struct matcher *matcher = task->matcher;
	const size_t first_claim = task->claims.count;
	bool is_linked = !candidate->is_member;

	for (size_t i = 0; i < candidate->count; i++)
		symbol_index_prefetch(matcher->index, candidate->definitions[i].key);
	for (size_t i = 0; i < candidate->count; i++) {
		const struct definition *definition = &candidate->definitions[i];
		const uint32_t symbol = symbol_index_find(matcher->index, definition->key);

		if (symbol == NO_SYMBOL)
			continue;
		is_linked |= definition->is_global;
		if (matcher->is_wanted[symbol] &&
		    fits(matcher, symbol, &candidate->object, definition))
			ARRAY_PUSH(&task->claims,
				   (struct claim){ .symbol = symbol,
						   .is_sole = !candidate->is_member &&
							      definition->is_global });
	}
	if (task->claims.count != first_claim && !candidate->origin)
		candidate->origin =
			origins_take(&task->origins, material_examine(task->file, candidate->member,
								      &candidate->object));
	for (size_t i = first_claim; i < task->claims.count; i++) {
		task->claims.items[i].origin = candidate->origin;
		task->claims.items[i].is_linked = is_linked;
	}
}

static void match_object(void *context, const char *member, struct bytes bytes)
{
	struct task *task = context;
	struct candidate candidate = { .is_member = member != NULL, .member = member };

	task->has_lto = task->has_lto || input_file_holds_lto(task->file, bytes);
	if (!object_open(&candidate.object, bytes))
		return;
	task->definitions.count = 0;
	definitions_add(&task->definitions, &candidate.object, task->matcher->index->ignores_sizes);
	candidate.definitions = task->definitions.items;
	candidate.count = task->definitions.count;
	add_claims(task, &candidate);
}

static void match_catalogue(struct task *task, const struct catalogue *catalogue)
{
	for (size_t i = 0, first = 0; i < catalogue->members.count; i++) {
		const struct catalogue_member *member = &catalogue->members.items[i];

		if (member->definitions_end != first)
			add_claims(task,
				   &(struct candidate){
					   .is_member = catalogue->is_archive,
					   .object.bytes = member->bytes,
					   .origin = catalogue->origins.all.items[i],
					   .definitions = &catalogue->definitions.items[first],
					   .count = member->definitions_end - first });
		first = member->definitions_end;
	}
	task->has_lto = catalogue->has_lto;
}

static void match_file(struct task *task, const char *path, const struct catalogue *catalogue)
{
	const struct matcher *matcher = task->matcher;
	AUTO(input_file_close) struct input_file own = { 0 };

	if (!catalogue)
		input_file_open(&own, &matcher->search->inputs.places, path);
	task->file = catalogue ? &catalogue->input : &own;
	if (catalogue && catalogue->members.count && !matcher->index->ignores_sizes &&
	    (!matcher->compares_code || catalogue->file.mapping))
		match_catalogue(task, catalogue);
	else
		object_walk(path, match_object, task);
	task->file = NULL;
}

static void match_files(void *context, unsigned worker)
{
	struct matcher *matcher = context;
	const struct link_inputs *inputs = &matcher->search->inputs;

	(void)worker;
	for (size_t i; (i = matcher->next_task++) < inputs->files.count;) {
		struct task *task = &matcher->tasks[i];

		task->matcher = matcher;
		task->claims.count = 0;
		match_file(task, inputs->files.items[i],
			   inputs->catalogues ? &inputs->catalogues[i] : NULL);
		free(task->definitions.items);
		memset(&task->definitions, 0, sizeof(task->definitions));
	}
}

/* Returns whether any input is for LTO. */
static bool collect_claims(struct matcher *matcher)
{
	const size_t symbols = matcher->search->file->aliases.symbols.count;
	bool has_lto = false;

	matcher->next_task = 0;
	workers_run(workers_choose(symbols / SYMBOLS_FOR_A_WORKER, 0), match_files, matcher);
	for (size_t i = 0; i < matcher->search->inputs.files.count; i++)
		has_lto |= matcher->tasks[i].has_lto;
	return has_lto;
}

static void place_claims(struct matcher *matcher, bool linked)
{
	for (size_t i = 0; i < matcher->search->inputs.files.count; i++) {
		for (size_t j = 0; j < matcher->tasks[i].claims.count; j++) {
			const struct claim *claim = &matcher->tasks[i].claims.items[j];
			struct copies *copies = &matcher->copies[claim->symbol];

			if (claim->is_linked == linked)
				matcher->claims[copies->first_claim + copies->claim_count++] =
					*claim;
		}
	}
}

/* By counting, so that thousands of copies of one name cost no more than as many names. */
static void sort_claims(struct matcher *matcher)
{
	const size_t symbols = matcher->search->file->aliases.symbols.count;
	uint32_t total = 0;

	for (size_t i = 0; i < matcher->search->inputs.files.count; i++) {
		for (size_t j = 0; j < matcher->tasks[i].claims.count; j++)
			matcher->copies[matcher->tasks[i].claims.items[j].symbol].first_claim++;
	}
	for (size_t i = 0; i < symbols; i++) {
		const uint32_t count = matcher->copies[i].first_claim;

		matcher->copies[matcher->index->first_copy[i]].count++;
		matcher->copies[i].first_claim = total;
		total += count;
	}
	matcher->claims = memory_new(total + 1, sizeof(*matcher->claims));
	place_claims(matcher, true);
	place_claims(matcher, false);
}

/* NULL if there is just one candidate. */
static const struct guess *make_guess(struct matcher *matcher, const struct claim *claims,
				      size_t count)
{
	/* Even with the same code: the source may lack what exempts an unused archive's copy. */
	const bool may_be_own = matcher->own_sources && !claims[0].is_sole &&
				claims[0].origin->place != PLACE_TOOLCHAIN;

	if (count == 1 && !may_be_own)
		return NULL;

	struct guess *guess = origins_add_guess(&matcher->search->origins);
	for (size_t i = 0; i < count; i++)
		ARRAY_PUSH(&guess->candidates, claims[i].origin);
	if (may_be_own)
		ARRAY_PUSH(&guess->candidates, matcher->own_sources);
	return guess;
}

/* Copies lie in the order of the link, and of weak ones the linker keeps the first. */
static bool attribute(struct matcher *matcher, size_t symbol, struct attribution *attribution)
{
	struct copies *copies = &matcher->copies[matcher->index->first_copy[symbol]];
	const struct claim *claims = &matcher->claims[copies->first_claim];

	if (copies->claim_count < copies->count)
		return false;
	if (copies->attributed == 0)
		copies->guess = make_guess(matcher, claims, copies->claim_count);
	attribution->origin = claims[copies->attributed++ % copies->claim_count].origin;
	attribution->guess = copies->guess;
	return true;
}

/* An empty function shares its address with the next, which may be another object's. */
static bool names_function(const struct aliases *aliases, struct alias_range range, size_t symbol)
{
	if (aliases->symbols.items[symbol].size != 0)
		return true;
	for (size_t i = range.first; i < range.first + range.count; i++) {
		if (aliases->symbols.items[i].size != 0)
			return false;
	}
	return true;
}

static void attribute_all(struct matcher *matcher)
{
	const struct verified_file *file = matcher->search->file;
	const struct alias_range *ranges = file->names;

	for (size_t i = 0; i < file->verification.findings.count; i++) {
		for (size_t j = ranges[i].first; j < ranges[i].first + ranges[i].count; j++) {
			if (names_function(&file->aliases, ranges[i], j) &&
			    attribute(matcher, j, &matcher->search->origins.of[i]))
				break;
		}
	}
}

static void matcher_clear(struct matcher *matcher)
{
	for (size_t i = 0; i < matcher->search->inputs.files.count; i++) {
		struct task *task = &matcher->tasks[i];

		for (size_t j = 0; j < task->origins.all.count; j++)
			origins_take(&matcher->search->origins, task->origins.all.items[j]);
		free(task->origins.all.items);
		free(task->claims.items);
	}
	free(matcher->is_wanted);
	free(matcher->tasks);
	free(matcher->copies);
	free(matcher->claims);
}

void by_symbols_index(struct origin_search *search)
{
	/*
	 * RISC-V's linkers shorten code. A name with a loose size could then mistake a function of
	 * this command's own sources for a library's.
	 */
	if (!search->index.slots)
		symbol_index_open(&search->index, &search->file->aliases,
				  search->file->image.arch == ARCH_RISCV64 &&
					  !search->inputs.has_sources);
}

void by_symbols_find(struct origin_search *search)
{
	const struct verified_file *file = search->file;
	const size_t symbols = file->aliases.symbols.count;
	const size_t findings = file->verification.findings.count;
	const bool has_sources = search->inputs.has_sources;
	const struct alias_range *ranges = file->names;
	AUTO(matcher_clear)
	struct matcher matcher = {
		.search = search,
		.index = &search->index,
		.is_wanted = memory_new(symbols + 1, sizeof(*matcher.is_wanted)),
		.compares_code = has_sources,
		.tasks = memory_new(search->inputs.files.count + 1, sizeof(*matcher.tasks)),
		.copies = memory_new(symbols + 1, sizeof(*matcher.copies)),
		.own_sources =
			has_sources ? origins_take(&search->origins, origin_new(NULL, NULL)) : NULL,
	};

	by_symbols_index(search);
	for (size_t i = 0; i < findings; i++) {
		for (size_t j = ranges[i].first; j < ranges[i].first + ranges[i].count; j++)
			matcher.is_wanted[matcher.index->first_copy[j]] = true;
	}
	if (collect_claims(&matcher) && !matcher.compares_code) {
		matcher.compares_code = true;
		collect_claims(&matcher);
	}
	sort_claims(&matcher);
	attribute_all(&matcher);
}
