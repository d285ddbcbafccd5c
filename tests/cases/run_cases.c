/*
 * Runs a table of command lines. Each line is a key and its words, quoted as in a response file:
 *
 *   cc, ld, rustc ...     a command; the checks that follow are about it
 *   becomes               its arguments after rewriting, which a second rewriting must not change
 *   adds                  the same, when they are the old ones and then these
 *   stage, output         what it is taken to do, and to write
 *   target, keep-symbols  hold for the commands that follow
 *
 * FP and LEAF stand for the two frame flags.
 */
#include <stdio.h>
#include <stdlib.h>

#include "argv/cc_rewrite.h"
#include "argv/go_command.h"
#include "argv/response_file.h"
#include "argv/rustc_command.h"
#include "argv/strip_rewrite.h"
#include "argv/zig_command.h"
#include "base/text.h"

struct table {
	const struct tool *tool;
	char *triplet;
	bool keeps_symbols;
	struct strlist words;
	unsigned checks;
};

struct outcome {
	struct rewrite rewrite;
	const char *stage;
	char *output;
};

static void outcome_clear(struct outcome *outcome)
{
	rewrite_clear(&outcome->rewrite);
	free(outcome->output);
}

static enum ld_edit linker_edit(const struct table *table)
{
	return table->keeps_symbols ? LD_EDIT_KEEP_SYMBOLS : LD_EDIT_NOTHING;
}

static void run_cc(const struct table *table, const struct strlist *words, struct outcome *outcome)
{
	static const char *const stages[] = { "query", "early", "object", "partial", "link" };
	AUTO(cc_command_clear) struct cc_command command = { 0 };
	struct cc_edits edits = { .linker = linker_edit(table) };

	cc_command_parse(&command, words);
	edits.target =
		target_for(command.target ? command.target : table->triplet, command.word_size);
	cc_rewrite(&command, edits, &outcome->rewrite);
	outcome->stage = stages[command.stage];
	outcome->output = text_copy(command.output ? command.output : "");
}

static void run_ld(const struct table *table, const struct strlist *words, struct outcome *outcome)
{
	AUTO(ld_command_clear) struct ld_command command = { 0 };
	const char *building = NULL;

	ld_command_parse(&command, words);
	ld_rewrite(words, linker_edit(table), &outcome->rewrite);
	building = command.is_relocatable ? "partial" : "link";
	outcome->stage = command.is_query ? "query" : building;
	outcome->output = text_copy(command.output ? command.output : "");
}

static void run_rustc(const struct table *table, const struct strlist *words,
		      struct outcome *outcome)
{
	struct rustc_command command;
	const char *building = NULL;

	rustc_command_parse(&command, words);
	rustc_rewrite(&command, (struct rustc_edits){ true, table->keeps_symbols, NULL },
		      &outcome->rewrite);
	building = command.links ? "link" : "object";
	outcome->stage = command.is_query ? "query" : building;
	outcome->output = text_copy(command.output ? command.output : "");
}

static void run_strip(const struct table *table, const struct strlist *words,
		      struct outcome *outcome)
{
	(void)table;
	strip_keep_symbols(words, &outcome->rewrite);
}

static void run_go(const struct table *table, const struct strlist *words, struct outcome *outcome)
{
	struct go_command command;

	(void)table;
	go_command_parse(&command, words);
	go_keep_symbols(&command, "", &outcome->rewrite);
}

static void run_zig(const struct table *table, const struct strlist *words, struct outcome *outcome)
{
	AUTO(zig_command_clear) struct zig_command command = { 0 };

	zig_command_parse(&command, words);
	zig_rewrite(words, (struct zig_edits){ true, table->keeps_symbols }, &outcome->rewrite);
	outcome->stage = command.output ? "link" : "object";
	outcome->output = text_copy(command.output ? command.output : "");
}

static const struct tool {
	const char *name;
	void (*run)(const struct table *, const struct strlist *, struct outcome *);
} tools[] = {
	{ "cc", run_cc },       { "ld", run_ld }, { "rustc", run_rustc },
	{ "strip", run_strip }, { "go", run_go }, { "zig", run_zig },
};

static const struct tool *tool_named(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(tools); i++) {
		if (text_equal(tools[i].name, name))
			return &tools[i];
	}
	return NULL;
}

static struct outcome run(const struct table *table, const struct strlist *words)
{
	struct outcome outcome = { .stage = "" };

	table->tool->run(table, words, &outcome);
	return outcome;
}

static bool agree(const char *found, const char *expected)
{
	if (!text_equal(found, expected))
		fprintf(stderr, "expected: %s\n   found: %s\n", expected, found);
	return text_equal(found, expected);
}

static bool check(const struct table *table, const char *key, const struct strlist *values)
{
	AUTO(outcome_clear) struct outcome once = run(table, &table->words);
	AUTO(outcome_clear) struct outcome twice = run(table, &once.rewrite.words);
	AUTO(strlist_clear) struct strlist all = { 0 };

	if (text_equal(key, "adds"))
		strlist_extend(&all, &table->words, 0);
	strlist_extend(&all, values, 0);

	AUTO_FREE char *expected = strlist_join(&all, "|");
	AUTO_FREE char *first = strlist_join(&once.rewrite.words, "|");
	AUTO_FREE char *second = strlist_join(&twice.rewrite.words, "|");
	if (text_equal(key, "stage"))
		return agree(once.stage, expected);
	if (text_equal(key, "output"))
		return once.output && agree(once.output, expected);
	return text_is_any(key, TEXTS("adds", "becomes")) && agree(first, expected) &&
	       agree(second, expected);
}

static bool take_line(struct table *table, const char *line)
{
	AUTO(strlist_clear) struct strlist words = { 0 };
	AUTO(strlist_clear) struct strlist values = { 0 };

	response_split(line, RESPONSE_GNU, &words);
	if (words.count == 0 || line[0] == '#')
		return true;
	for (size_t i = 1; i < words.count; i++) {
		if (text_equal(words.items[i], "FP"))
			strlist_add(&values, "-fno-omit-frame-pointer");
		else if (text_equal(words.items[i], "LEAF"))
			strlist_add(&values, "-mno-omit-leaf-frame-pointer");
		else
			strlist_add(&values, words.items[i]);
	}

	const char *key = words.items[0];
	if (tool_named(key)) {
		table->tool = tool_named(key);
		strlist_clear(&table->words);
		strlist_extend(&table->words, &values, 0);
	} else if (text_equal(key, "target")) {
		text_replace(&table->triplet, strlist_join(&values, ""));
	} else if (text_equal(key, "keep-symbols")) {
		table->keeps_symbols = strlist_contains(&values, "yes");
	} else {
		table->checks++;
		return table->tool && check(table, key, &values);
	}
	return true;
}

int main(int argc, char **argv)
{
	FILE *file = argc == 2 ? fopen(argv[1], "r") : NULL;
	struct table table = { .triplet = text_copy("x86_64-linux-gnu") };
	AUTO_FREE char *line = NULL;
	size_t size = 0;
	unsigned failures = 0;

	for (unsigned number = 1; file && getline(&line, &size, file) >= 0; number++) {
		if (!take_line(&table, line)) {
			fprintf(stderr, "%s:%u: failed: %s", argv[1], number, line);
			failures++;
		}
	}
	printf("%u checks, %u failed\n", table.checks, failures);
	if (file)
		fclose(file);
	free(table.triplet);
	strlist_clear(&table.words);
	return failures || table.checks == 0;
}
