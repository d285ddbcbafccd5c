/*
 * Runs a table of command lines. Each line is a key and its words, quoted as in a response file:
 *
 *   cc, ld, rustc         a command; the checks that follow are about it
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
#include "argv/response_file.h"
#include "argv/rustc_command.h"
#include "base/text.h"

struct table {
	char *tool;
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

static struct outcome run(const struct table *table, const struct strlist *words)
{
	struct outcome outcome = { 0 };

	if (text_equal(table->tool, "cc"))
		run_cc(table, words, &outcome);
	else if (text_equal(table->tool, "ld"))
		run_ld(table, words, &outcome);
	else
		run_rustc(table, words, &outcome);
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
		return agree(once.output, expected);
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
	if (text_is_any(key, TEXTS("cc", "ld", "rustc"))) {
		text_replace(&table->tool, text_copy(key));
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
	free(table.tool);
	free(table.triplet);
	strlist_clear(&table.words);
	return failures || table.checks == 0;
}
