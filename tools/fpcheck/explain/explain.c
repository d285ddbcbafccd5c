/* fpcheck explain [--unwind] FILE SYMBOL */
#include <stdlib.h>

#include "base/mapped_file.h"
#include "base/path.h"
#include "base/sorted.h"
#include "base/text.h"
#include "discover/discover.h"
#include "elf/archive.h"
#include "elf/debug_file.h"
#include "origin/aliases.h"
#include "output/messages.h"
#include "report/demangle.h"
#include "report/escape.h"
#include "report/explanation.h"
#include "report/unwind_explanation.h"
#include "scan/check.h"

struct query {
	bool is_about_unwind;
	const char *path;
	const char *symbol;
	size_t matches;
	bool violation;
};

/* Flags, index for index, the functions that a query names. */
struct selection {
	const struct function_list *list;
	bool *chosen;
	bool any;
};

static void choose(struct selection *selection, uint64_t address)
{
	const struct function *function = function_list_find(selection->list, address);

	if (function)
		selection->any = selection->chosen[function - selection->list->functions.items] =
			true;
}

/* Reports show demangled names, so those work too, with or without their parameters. */
static void choose_demangled(struct selection *selection, const char *symbol)
{
	const struct function_list *list = selection->list;
	AUTO(strlist_clear) struct strlist names = { 0 };

	for (size_t i = 0; i < list->functions.count; i++)
		strlist_add(&names,
			    list->functions.items[i].name ? list->functions.items[i].name : "");
	demangle_names(&names);
	for (size_t i = 0; i < names.count; i++) {
		const char *rest = names.items[i][0] ? text_after(names.items[i], symbol) : NULL;

		if (rest && (rest[0] == '\0' || rest[0] == '('))
			choose(selection, list->functions.items[i].address);
	}
}

static bool select_functions(struct selection *selection, const struct image *image,
			     const char *symbol, struct error *error)
{
	AUTO(aliases_close) struct aliases aliases = { 0 };
	char *end = NULL;
	const uint64_t address = text_starts_with(symbol, "0x") ? strtoull(symbol, &end, 16) : 0;

	if (!aliases_open(&aliases, image, error))
		return false;
	for (size_t i = 0; i < aliases.symbols.count; i++) {
		if (text_equal(aliases.symbols.items[i].name, symbol))
			choose(selection, aliases.symbols.items[i].address);
	}
	for (size_t i = 0; end && !*end && i < selection->list->functions.count; i++) {
		const struct function *function = &selection->list->functions.items[i];
		const struct section *section = image_object_section_at(image, function->address);

		if (address + (section ? section->address : 0) - function->address < function->size)
			choose(selection, function->address);
	}
	if (!selection->any)
		choose_demangled(selection, symbol);
	return true;
}

static void begin_match(struct query *query, const char *member)
{
	fputs(query->matches++ ? "\n" : "", stdout);
	if (member) {
		escape_text(stdout, member);
		fputs(": ", stdout);
	}
}

static void explain_frames(struct query *query, const char *member, const struct verifier *verifier,
			   const bool *chosen)
{
	const struct functions *functions = &verifier->program.list.functions;
	AUTO(source_lines_close)
	struct source_lines *lines = source_lines_open(verifier->program.image);

	for (size_t i = 0; i < functions->count; i++) {
		if (!chosen[i])
			continue;

		const struct explanation explanation =
			explain_function(verifier, &functions->items[i]);
		begin_match(query, member);
		explanation_write(stdout, &verifier->program, &explanation, lines);
		query->violation |= explanation.finding.verdict == VERDICT_VIOLATION;
		free(explanation.steps.items);
	}
}

static bool covers_chosen(const struct function_list *list, const bool *chosen,
			  const struct conclusion *conclusion)
{
	const size_t count = COUNT_BELOW(&list->functions, conclusion->address + conclusion->size);

	for (size_t i = count;
	     i > 0 && function_end(&list->functions.items[i - 1]) > conclusion->address; i--) {
		if (chosen[i - 1])
			return true;
	}
	return false;
}

/* The whole table is proved, because a cold part is judged where its function jumps to it. */
static bool explain_unwind(struct query *query, const char *member, const struct program *program,
			   const bool *chosen, struct error *error)
{
	const struct table table = { .program = program };
	AUTO(conclusions_clear) struct conclusions conclusions = { 0 };

	if (!prove_table(&table, 0, &conclusions, error))
		return false;

	AUTO(source_lines_close) struct source_lines *lines = source_lines_open(program->image);
	struct proof_steps steps = { 0 };
	for (size_t i = 0; i < conclusions.count; i++) {
		const struct conclusion *conclusion = &conclusions.items[i];

		if (!covers_chosen(&program->list, chosen, conclusion))
			continue;
		proof_trace(&table, conclusion->address, &steps);
		begin_match(query, member);
		unwind_explanation_write(stdout, program, conclusion, &steps, lines);
		query->violation |= conclusion->standing == STANDING_WRONG ||
				    conclusion->standing == STANDING_MISSING;
	}
	free(steps.items);
	return true;
}

/* `member` is NULL outside an archive. */
static bool explain_elf(void *context, const char *member, struct bytes bytes, struct error *error)
{
	struct query *query = context;
	AUTO_FREE char *path = path_resolve(query->path);
	AUTO(debug_file_close) struct debug_file debug = { 0 };
	AUTO(image_close) struct image image = { 0 };
	AUTO(verifier_clear) struct verifier verifier = { 0 };

	if (member && !image_has_magic(bytes))
		return true;
	if (!image_open(&image, bytes, error))
		return false;
	if (check_obstacle(&image))
		return FAIL(error, "%s", check_obstacle(&image));
	debug_file_attach(&debug, &image, path);
	if (query->is_about_unwind ? !program_load(&verifier.program, &image, error)
				   : !verifier_run(&verifier, &image, 0, error))
		return false;

	const struct function_list *list = &verifier.program.list;
	AUTO_FREE bool *chosen = memory_new(list->functions.count, sizeof(*chosen));
	struct selection selection = { list, chosen, false };
	if (!select_functions(&selection, &image, query->symbol, error))
		return false;
	if (query->is_about_unwind)
		return !selection.any ||
		       explain_unwind(query, member, &verifier.program, chosen, error);
	explain_frames(query, member, &verifier, chosen);
	return true;
}

static enum exit_status explain(struct query query)
{
	AUTO(error_clear) struct error error = { 0 };
	AUTO(mapped_file_close) struct mapped_file file = { 0 };

	if (!mapped_file_open(&file, query.path, &error) ||
	    !(archive_has_magic(file.bytes)
		      ? archive_walk(file.bytes, query.path, explain_elf, &query, &error)
		      : explain_elf(&query, NULL, file.bytes, &error)))
		return complain("%s: %s", query.path, error.message);
	if (query.matches == 0)
		return complain("%s has no function '%s'; fpcheck %s--all lists them", query.path,
				query.symbol, query.is_about_unwind ? "unwind " : "");
	return query.violation ? EXIT_VIOLATIONS : EXIT_CLEAN;
}

static int explain_main(void *request, char *const *operands)
{
	struct query *query = request;

	if (!operands[0] || !operands[1] || operands[2])
		return (int)complain(
			"explain takes a file and a symbol; see fpcheck explain --help");
	query->path = operands[0];
	query->symbol = operands[1];
	return (int)explain(*query);
}

static const struct command_option options[] = {
	{ "unwind", NULL, "Show the unwind rows beside what is true at each instruction.",
	  STORED_IN(struct query, is_about_unwind) },
	{ 0 },
};

const struct subcommand explain_command = {
	.name = "explain",
	.summary = "Show why one function got its verdict.",
	.usage = TEXTS("explain [--unwind] FILE SYMBOL"),
	.description = "Shows the path through a function to the instruction at fault. SYMBOL is "
		       "the function's name, or an address in it such as 0x1a40.",
	.examples = TEXTS("fpcheck explain ./server parse_request"),
	.exit_status = "0 if the function passes, 1 if it fails, and 2 if it could not "
		       "be found or checked.",
	.options = options,
	.request_size = sizeof(struct query),
	.run = explain_main,
};
