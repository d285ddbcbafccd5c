/* Splits a shell script into simple commands. */
#include <stdlib.h>

#include "base/path.h"
#include "base/text.h"
#include "lint/script.h"

struct shell {
	struct script *script;
	struct word_reader reader;
	struct words words;
	struct words delimiters; /* of the here-documents that start after this line */
	size_t first_script;     /* 1 + the index of the one that a shell reads, or 0 */
	size_t own_delimiters;   /* how many of them belong to the current command */
	size_t subshells;
};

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
	const bool is_shell = words->count == 0 || text_is_any(path_base(words->items[0].text),
							       TEXTS("sh", "bash", "ash", "dash"));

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

/* NOLINTNEXTLINE(misc-no-recursion): DEEPEST_NESTING bounds it. */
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

/* NOLINTNEXTLINE(misc-no-recursion) */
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

/* NOLINTNEXTLINE(misc-no-recursion) */
void script_run(struct script *script, const char *text, struct span lines)
{
	struct shell shell = { .script = script,
			       .reader = { script->file, script->scope, text, lines, true } };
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
