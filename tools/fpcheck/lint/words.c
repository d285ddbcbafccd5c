#include "lint/words.h"

#include <stdlib.h>

#include "base/text.h"
#include "lint/buffer.h"

#define OPERATORS ";&|()<>"

/* NOLINTBEGIN(misc-no-recursion): DEEPEST_NESTING bounds it. */

/* A number, a name or a path that is not known, and is no flag. */
#define HARMLESS "1"

enum printing {
	PRINTS_ANYTHING,
	PRINTS_NOTHING,
	PRINTS_HARMLESS,
	PRINTS_ARGUMENTS,
};

static const struct {
	enum printing printing;
	const char *const *programs;
} printers[] = {
	{ PRINTS_NOTHING,
	  TEXTS("test", "[", "[[", "true", "false", ":", "cd", "exit", "case", "fi", "esac", "}") },
	{ PRINTS_HARMLESS, TEXTS("nproc", "getconf", "pwd", "uname", "arch", "date", "id", "whoami",
				 "hostname", "expr", "mktemp", "dirname", "pkg-config", "pkgconf",
				 "dpkg", "dpkg-architecture", "apk", "lsb_release", "git") },
	{ PRINTS_ARGUMENTS, TEXTS("echo", "printf", "which", "realpath") },
};

/* The shell or the builder sets these. */
static const char *const *const harmless_variables =
	TEXTS("HOME", "PWD", "TARGETARCH", "TARGETOS", "TARGETPLATFORM", "TARGETVARIANT",
	      "BUILDARCH", "BUILDOS", "BUILDPLATFORM", "BUILDVARIANT");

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

/* `symbol` is the operator that ends the command. */
static void add_output(const struct words *command, char symbol, bool is_filter,
		       struct buffer *output)
{
	const char *const *keywords = TEXTS("if", "then", "elif", "else", "{", "!");
	const char *const *filters = TEXTS("cut", "grep", "head", "sed", "sort", "tail", "tr");
	enum printing printing = PRINTS_ANYTHING;
	size_t first = 0;

	while (first < command->count && text_is_any(command->items[first].text, keywords))
		first++;
	/* A filter passes on a part of what it got, and a pattern of `case` is no command. */
	if (first == command->count ||
	    (is_filter && text_is_any(command->items[first].text, filters)) ||
	    (symbol == ')' && command->count == 1))
		return;
	for (size_t i = 0; i < ARRAY_SIZE(printers); i++) {
		if (text_is_any(command->items[first].text, printers[i].programs))
			printing = printers[i].printing;
	}
	for (size_t i = first + 1; i < command->count; i++) {
		const char *word = command->items[i].text;

		if (printing == PRINTS_ANYTHING && i == first + 1 && text_starts_with(word, "-q") &&
		    text_equal(command->items[first].text, "grep"))
			printing = PRINTS_NOTHING;
		if (printing == PRINTS_ARGUMENTS && !text_is_any(word, TEXTS("-n", "-e", "%s"))) {
			buffer_add(output, output->count ? " " : "");
			buffer_add(output, word);
		}
	}
	if (printing == PRINTS_ANYTHING || printing == PRINTS_HARMLESS) {
		buffer_add(output, output->count ? " " : "");
		buffer_add(output, printing == PRINTS_ANYTHING ? UNRESOLVED : HARMLESS);
	}
}

/* All that `script` could print, on whichever path. */
static char *output_of(const struct word_reader *outer, const char *script)
{
	struct word_reader reader = *outer;
	AUTO(words_clear) struct words command = { 0 };
	struct buffer output = { 0 };
	bool is_filter = false;

	if (++reader.nesting > DEEPEST_NESTING || !build_file_spend(reader.file, strlen(script)))
		return text_copy(UNRESOLVED);
	reader.at = script;
	reader.is_shell = true;
	for (bool goes_on = true; goes_on;) {
		word_reader_skip_blanks(&reader);

		const char symbol = *reader.at;
		if (symbol && strchr("<>", symbol)) {
			reader.at += strspn(reader.at, "<>&");
		} else if (symbol && !strchr("\n" OPERATORS, symbol)) {
			word_reader_read(&reader, &command);
		} else {
			const size_t length =
				symbol == '|' ? strspn(reader.at, "|") : symbol != '\0';

			add_output(&command, symbol, is_filter, &output);
			words_clear(&command);
			is_filter = symbol == '|' && length == 1;
			goes_on = symbol != '\0';
			reader.at += length;
		}
	}
	return buffer_take(&output);
}

/* NAME, NAME:-default and NAME:+other. A default could yield to a value from outside the file. */
static char *parameter_value(const struct word_reader *reader, const char *expression)
{
	const char *rest = expression + strspn(expression, NAME_CHARACTERS);
	AUTO_FREE char *name = text_copy_bytes(expression, (size_t)(rest - expression));
	const struct variable *variable = scope_find(reader->file, reader->scope, name);
	const char *other = text_after(rest + (rest[0] == ':'), "+");
	const bool is_set = variable && variable->value[0];

	if (rest[0] && strchr("/#%", rest[0]))
		map_set(&reader->file->removed, name, reader->file);
	if (other) {
		AUTO_FREE char *script = text_format("echo %s", variable && !is_set ? "" : other);

		return output_of(reader, script);
	}
	if (text_is_any(name, harmless_variables) && (!variable || is_unresolved(variable->value)))
		return text_copy(HARMLESS);
	if (variable && (!rest[0] || (text_starts_with(rest, ":-") && is_set)))
		return text_copy(variable->value);
	/* A part of a value without flags, as in ${VERSION%.*}. */
	return text_copy(is_set && strchr("#%", rest[0]) &&
					 !strpbrk(variable->value, "-/" UNRESOLVED)
				 ? HARMLESS
				 : UNRESOLVED);
}

static void read_expansion(struct word_reader *reader, struct buffer *word, bool is_quoted)
{
	const size_t start = word->count;
	AUTO_FREE char *inside = NULL;
	AUTO_FREE char *value = NULL;

	reader->at += *reader->at == '$';
	if (text_starts_with(reader->at, "((")) {
		free(read_enclosed(reader, ')'));
		value = text_copy(HARMLESS);
	} else if (*reader->at == '(' || *reader->at == '`') {
		inside = read_enclosed(reader, *reader->at == '(' ? ')' : '`');
		value = output_of(reader, inside);
	} else if (*reader->at == '{') {
		inside = read_enclosed(reader, '}');
		value = parameter_value(reader, inside);
	} else {
		inside = text_copy_bytes(reader->at, strspn(reader->at, NAME_CHARACTERS));
		reader->at +=
			inside[0] ? strlen(inside) : *reader->at && strchr("@*#?$!", *reader->at);
		value = parameter_value(reader, inside);
	}
	buffer_add(word, value);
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

/* NOLINTEND(misc-no-recursion) */
