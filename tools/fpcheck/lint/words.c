#include "lint/words.h"

#include "base/text.h"
#include "lint/buffer.h"

#define OPERATORS ";&|()<>"

/* What these print is never a flag that matters here. */
static const char *const *const harmless_commands =
	TEXTS("nproc*", "getconf *", "pwd", "uname *", "pkg-config *", "date*");

void words_add(struct words *words, char *text, struct span lines)
{
	ARRAY_PUSH(words, (struct word){ .lines = lines });
	words->items[words->count - 1].text = text;
}

void words_clear(struct words *words)
{
	for (size_t i = 0; i < words->count; i++)
		free(words->items[i].text);
	free(words->items);
	*words = (struct words){ 0 };
}

void word_reader_step(struct word_reader *reader)
{
	const bool ends_line = *reader->at == '\n' || *reader->at == JOINED[0];

	reader->lines.first += ends_line;
	reader->lines.last += ends_line;
	reader->at += *reader->at != '\0';
}

void word_reader_skip_blanks(struct word_reader *reader)
{
	for (;; word_reader_step(reader)) {
		if (text_starts_with(reader->at, "\\\n"))
			word_reader_step(reader);
		else if (!*reader->at || !strchr(BLANKS JOINED, *reader->at))
			return;
	}
}

static void copy_character(struct word_reader *reader, struct buffer *word)
{
	if (*reader->at && *reader->at != JOINED[0])
		buffer_add_bytes(word, reader->at, 1);
	word_reader_step(reader);
}

/* The text between the bracket or quote that the reader is at, and the one that closes it. */
static char *read_enclosed(struct word_reader *reader, char close)
{
	const char open = *reader->at;
	struct buffer inside = { 0 };

	word_reader_step(reader);
	for (size_t depth = 1; *reader->at; copy_character(reader, &inside)) {
		if (*reader->at == close && --depth == 0)
			break;
		depth += *reader->at == open;
	}
	word_reader_step(reader);
	return buffer_take(&inside);
}

/* NAME, NAME:-default and NAME:+other. A default could yield to a value from outside the file. */
static const char *parameter_value(const struct word_reader *reader, const char *expression)
{
	const char *rest = expression + strspn(expression, NAME_CHARACTERS);
	AUTO_FREE char *name = text_copy_bytes(expression, (size_t)(rest - expression));
	const struct variable *variable = scope_find(reader->file, reader->scope, name);

	if (rest[0] && strchr("/#%", rest[0]))
		map_set(&reader->file->removed, name, reader->file);
	if (!variable)
		return UNRESOLVED;
	if (!rest[0] || (text_starts_with(rest, ":-") && variable->value[0]))
		return variable->value;
	return UNRESOLVED;
}

static void read_expansion(struct word_reader *reader, struct buffer *word, bool is_quoted)
{
	const size_t start = word->count;
	AUTO_FREE char *inside = NULL;

	reader->at += *reader->at == '$';
	if (*reader->at == '(' || *reader->at == '`') {
		inside = read_enclosed(reader, *reader->at == '(' ? ')' : '`');
		buffer_add(word, text_matches_any(inside, harmless_commands) ? "1" : UNRESOLVED);
	} else if (*reader->at == '{') {
		inside = read_enclosed(reader, '}');
		buffer_add(word, parameter_value(reader, inside));
	} else {
		inside = text_copy_bytes(reader->at, strspn(reader->at, NAME_CHARACTERS));
		reader->at +=
			inside[0] ? strlen(inside) : *reader->at && strchr("@*#?$!", *reader->at);
		buffer_add(word, parameter_value(reader, inside));
	}
	for (size_t i = start; !is_quoted && i < word->count; i++) {
		if (strchr(BLANKS "\n", word->items[i]))
			word->items[i] = WORD_BREAK[0];
	}
}

static void read_escape(struct word_reader *reader, struct buffer *word, bool is_quoted)
{
	if (is_quoted && !strchr("\"\\$`\n", reader->at[1]))
		buffer_add(word, "\\");
	word_reader_step(reader);
	if (*reader->at == '\n')
		word_reader_step(reader);
	else
		copy_character(reader, word);
}

static char *read_text(struct word_reader *reader)
{
	const char *ends = reader->is_shell ? BLANKS "\n" OPERATORS : BLANKS "\n";
	struct buffer word = { 0 };
	bool is_quoted = false;

	while (*reader->at && (is_quoted || !strchr(ends, *reader->at))) {
		const char next = *reader->at;

		if (next == '"') {
			is_quoted = !is_quoted;
			word_reader_step(reader);
		} else if (next == '\'' && !is_quoted) {
			AUTO_FREE char *inside = read_enclosed(reader, '\'');
			buffer_add(&word, inside);
		} else if (next == '$' || next == '`') {
			read_expansion(reader, &word, is_quoted);
		} else if (next == '\\') {
			read_escape(reader, &word, is_quoted);
		} else {
			copy_character(reader, &word);
		}
	}
	return buffer_take(&word);
}

void word_reader_read(struct word_reader *reader, struct words *words)
{
	const size_t first = reader->lines.first;
	const bool splits = reader->is_shell && !assignment_name_length(reader->at);
	AUTO_FREE char *text = read_text(reader);
	const struct span lines = { first, reader->lines.last };

	for (char *at = text; !splits && (at = strchr(at, WORD_BREAK[0]));)
		*at = ' ';
	for (char *rest = text, *part; (part = strsep(&rest, WORD_BREAK));) {
		if (part[0] || !reader->is_shell)
			words_add(words, text_copy(part), lines);
	}
}
