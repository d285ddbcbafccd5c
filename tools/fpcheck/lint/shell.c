#include "lint/shell.h"

#include <stdlib.h>

#include "base/path.h"
#include "base/text.h"
#include "lint/checks.h"

/* NOLINTBEGIN(misc-no-recursion): DEEPEST_NESTING bounds it. */

static const char *const *const shells = TEXTS("sh", "bash", "ash", "dash");

struct shell {
	struct script *script;
	struct word_reader reader;
	struct words words;
	struct words delimiters; /* of the here-documents that start after this line */
	size_t first_script;     /* 1 + the index of the one that a shell reads, or 0 */
	size_t own_delimiters;   /* how many of them belong to the current command */
	size_t subshells;
};

static bool assign(const struct script *script, struct scope *scope, const struct word *word)
{
	const size_t length = assignment_name_length(word->text);
	AUTO_FREE char *name = text_copy_bytes(word->text, length);

	if (length)
		scope_assign(script->file, scope,
			     &(struct assignment){ .name = name,
						   .value = word->text + length + 1,
						   .lines = word->lines,
						   .is_in_branch = scope == script->scope &&
								   script->branch_depth });
	return length != 0;
}

/* $(CROSS)strip and $(Q)strip are strip, whatever comes before. */
static const char *program_name(const struct word *word)
{
	const char *name = path_base(word->text);
	const char *mark = strrchr(name, UNRESOLVED[0]);

	return mark ? mark + 1 : name;
}

static void note_fpenv(const struct command *command, size_t option_count)
{
	const struct command options = { .words = command->words, .count = option_count };
	struct script *script = command->script;

	script->is_covered |=
		script->is_entry_point == (command_find(&options, TEXTS("--runtime")) != 0);
	if (script->stage && command_find(&options, TEXTS("--install")))
		script->stage->is_wrapped = true;
}

static void check(const struct command *command)
{
	struct script *script = command->script;
	const size_t option = text_is_any(command->program, shells)
				      ? command_find(command, TEXTS("-c", "-[!-]*c"))
				      : 0;

	if (option && option + 1 < command->count) {
		script_run(script, command->words[option + 1].text,
			   command->words[option + 1].lines);
	} else if (script->is_entry_point) {
		entry_point_check(command);
	} else {
		arguments_check(command);
		strip_check(command);
		stage_check(command);
	}
}

/* What a prefix or an assignment in front changes lasts for this command alone. */
static void run_program(const struct script *outer, const struct word *words, size_t count)
{
	AUTO(scope_clear) struct scope scope = { .parent = outer->scope };
	struct script script = *outer;

	script.scope = &scope;
	script.branch_depth = 0;
	for (size_t at = 0; at < count && build_file_spend(script.file, 1);) {
		const struct command command = { &script, program_name(&words[at]), words + at,
						 count - at };
		const size_t skipped =
			assign(&script, &scope, &words[at]) ? 1 : command_prefix_length(&command);

		if (!skipped)
			check(&command);
		else if (text_equal(command.program, "fpenv") &&
			 !assignment_name_length(words[at].text))
			note_fpenv(&command, skipped);
		at += skipped ? skipped : count;
	}
}

void script_run_words(struct script *script, const struct word *words, size_t count)
{
	const char *first = words[0].text;
	size_t assignments =
		text_is_any(first, TEXTS("export", "declare", "local", "readonly")) ? count : 0;

	while (assignments < count && assignment_name_length(words[assignments].text))
		assignments++;
	if (assignments == count) {
		for (size_t i = 0; i < count; i++)
			assign(script, script->scope, &words[i]);
	} else if (text_equal(first, "unset")) {
		for (size_t i = 1; i < count; i++)
			scope_set(script->scope, words[i].text,
				  script->branch_depth ? UNRESOLVED : "");
	} else if (text_is_any(first, TEXTS("eval", "source", "."))) {
		script->is_covered |= count > 1 && !text_ends_with(words[1].text, "cargo/env");
	} else {
		run_program(script, words, count);
	}
}

static size_t skip_keywords(struct script *script, const struct words *words)
{
	const char *const *keywords =
		TEXTS("if", "then", "elif", "else", "while", "until", "do", "{", "!");
	size_t i = 0;

	for (; i < words->count; i++) {
		const char *word = words->items[i].text;

		script->branch_depth += text_is_any(word, TEXTS("if", "case"));
		script->branch_depth -=
			script->branch_depth && text_is_any(word, TEXTS("fi", "esac"));
		if (!text_is_any(word, keywords))
			break;
	}
	return i;
}

static void end_command(struct shell *shell, bool is_case_pattern)
{
	const struct words *words = &shell->words;
	const size_t first = skip_keywords(shell->script, words);
	const bool is_shell =
		words->count == 0 || text_is_any(path_base(words->items[0].text), shells);

	if (is_shell && shell->own_delimiters && !shell->first_script)
		shell->first_script = shell->delimiters.count;
	if (first < words->count && !is_case_pattern)
		script_run_words(shell->script, words->items + first, words->count - first);
	shell->own_delimiters = 0;
	words_clear(&shell->words);
}

static void skip_line(struct word_reader *reader)
{
	while (*reader->at && *reader->at != '\n')
		word_reader_step(reader);
}

static char *read_here_document(struct word_reader *reader, const char *delimiter)
{
	const char *start = reader->at;
	const char *end = start;

	for (; *reader->at; end = reader->at) {
		const char *rest = text_after(reader->at + strspn(reader->at, "\t"), delimiter);

		skip_line(reader);
		word_reader_step(reader);
		if (rest && strchr("\n", rest[strspn(rest, BLANKS)]))
			break;
	}
	return text_copy_bytes(start, (size_t)(end - start));
}

static bool is_for_other_interpreter(const char *body)
{
	AUTO_FREE char *line = text_copy_bytes(body, strcspn(body, "\n"));

	return text_starts_with(line, "#!") && !text_matches_any(line, TEXTS("*sh", "*sh *"));
}

static void read_here_documents(struct shell *shell)
{
	for (size_t i = 0; i < shell->delimiters.count; i++) {
		const struct span lines = shell->reader.lines;
		AUTO_FREE char *body =
			read_here_document(&shell->reader, shell->delimiters.items[i].text);

		if (shell->first_script == i + 1 && !is_for_other_interpreter(body))
			script_run(shell->script, body, lines);
		else
			stage_note_text(shell->script->stage, body);
	}
	words_clear(&shell->delimiters);
	shell->first_script = 0;
}

static void read_redirection(struct shell *shell)
{
	struct word_reader *reader = &shell->reader;
	AUTO(words_clear) struct words target = { 0 };
	const bool is_here_document = strspn(reader->at, "<") == 2;

	reader->at += strspn(reader->at, "<>&");
	reader->at += is_here_document && *reader->at == '-';
	word_reader_skip_blanks(reader);
	word_reader_read(reader, &target);
	if (is_here_document && target.count) {
		words_add(&shell->delimiters, text_copy(target.items[0].text), reader->lines);
		shell->own_delimiters++;
	}
}

static void read_operator(struct shell *shell)
{
	const char symbol = *shell->reader.at;

	end_command(shell, symbol == ')' && shell->subshells == 0);
	shell->subshells += symbol == '(';
	shell->subshells -= symbol == ')' && shell->subshells;
	word_reader_step(&shell->reader);
	if (symbol == '\n')
		read_here_documents(shell);
}

void script_run(struct script *script, const char *text, struct span lines)
{
	struct shell shell = { .script = script,
			       .reader = { script->file, script->scope, text, lines, true, 0 } };
	struct word_reader *reader = &shell.reader;

	if (script->nesting >= DEEPEST_NESTING)
		return;
	script->nesting++;
	for (word_reader_skip_blanks(reader); *reader->at; word_reader_skip_blanks(reader)) {
		/* The 2 of 2>file is no argument. */
		reader->at += strchr("012", reader->at[0]) && reader->at[1] == '>';
		if (*reader->at == '#')
			skip_line(reader);
		else if (strchr("<>", *reader->at))
			read_redirection(&shell);
		else if (strchr("\n;&|()", *reader->at))
			read_operator(&shell);
		else
			word_reader_read(reader, &shell.words);
	}
	end_command(&shell, false);
	words_clear(&shell.delimiters);
	script->nesting--;
}

/* NOLINTEND(misc-no-recursion) */
