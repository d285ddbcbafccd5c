/* fpcheck explain FILE SYMBOL */
#include <stdlib.h>

#include "base/mapped_file.h"
#include "base/path.h"
#include "base/text.h"
#include "elf/archive.h"
#include "elf/debug_file.h"
#include "origin/aliases.h"
#include "output/messages.h"
#include "report/demangle.h"
#include "report/escape.h"
#include "report/explanation.h"
#include "scan/check.h"

struct query {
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
	if (!verifier_run(&verifier, &image, 0, error))
		return false;

	const struct function_list *list = &verifier.program.list;
	AUTO_FREE bool *chosen = memory_new(list->functions.count, sizeof(*chosen));
	struct selection selection = { list, chosen, false };
	if (!select_functions(&selection, &image, query->symbol, error))
		return false;

	AUTO(source_lines_close) struct source_lines *lines = source_lines_open(&image);
	for (size_t i = 0; i < list->functions.count; i++) {
		if (!chosen[i])
			continue;

		const struct explanation explanation =
			explain_function(&verifier, &list->functions.items[i]);
		fputs(query->matches++ ? "\n" : "", stdout);
		if (member) {
			escape_text(stdout, member);
			fputs(": ", stdout);
		}
		explanation_write(stdout, &verifier.program, &explanation, lines);
		query->violation |= explanation.finding.verdict == VERDICT_VIOLATION;
		free(explanation.steps.items);
	}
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
		return complain("%s has no function '%s'; fpcheck --all lists them", query.path,
				query.symbol);
	return query.violation ? EXIT_VIOLATIONS : EXIT_CLEAN;
}

static int explain_main(void *no_options, char *const *operands)
{
	(void)no_options;
	if (!operands[0] || !operands[1] || operands[2])
		return (int)complain(
			"explain takes a file and a symbol; see fpcheck explain --help");
	return (int)explain((struct query){ .path = operands[0], .symbol = operands[1] });
}

const struct subcommand explain_command = {
	.name = "explain",
	.summary = "Show why one function got its verdict.",
	.usage = TEXTS("explain FILE SYMBOL"),
	.description = "Shows the path through a function to the instruction at fault. SYMBOL is "
		       "the function's name, or an address in it such as 0x1a40.",
	.examples = TEXTS("fpcheck explain ./server parse_request"),
	.exit_status = "0 if the function has no violation, 1 if it has one, and 2 if it could not "
		       "be found or checked.",
	.run = explain_main,
};
