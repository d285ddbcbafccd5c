#include "lint/instructions.h"

#include <ctype.h>
#include <jansson.h>

#include "base/text.h"
#include "lint/buffer.h"
#include "lint/flag_names.h"

struct instruction_reader instructions_open(struct build_file *file)
{
	struct instruction_reader reader = { .file = file, .escape = '\\' };

	for (char *const *line = file->lines.items; *line && text_matches_any(*line, TEXTS("#*=*"));
	     line++) {
		if (matches_in_any_case(*line, TEXTS("#*escape*=*`*")))
			reader.escape = '`';
	}
	return reader;
}

static const char *next_line(struct instruction_reader *reader)
{
	const struct strlist *lines = &reader->file->lines;

	return reader->next < lines->count ? lines->items[reader->next++] : NULL;
}

static bool is_blank_or_comment(const char *line)
{
	return strchr("#", line[strspn(line, BLANKS)]) != NULL;
}

/* Docker drops comments and empty lines inside an instruction, and blanks after the escape. */
static void join_lines(struct instruction_reader *reader, const char *line, struct buffer *text)
{
	for (; line; line = next_line(reader)) {
		size_t length = is_blank_or_comment(line) ? 0 : strlen(line);

		while (length && strchr(BLANKS, line[length - 1]))
			length--;
		if (length && line[length - 1] != reader->escape) {
			buffer_add_bytes(text, line, length);
			return;
		}
		buffer_add_bytes(text, line, length ? length - 1 : 0);
		buffer_add(text, JOINED);
	}
}

static void find_delimiters(const char *text, struct strlist *delimiters)
{
	char quote = 0;

	for (const char *at = text; *at; at++) {
		if (*at == '\\' && at[1] && quote != '\'') {
			at++;
		} else if (quote ? *at == quote : *at == '"' || *at == '\'') {
			quote = (char)(quote ? 0 : *at);
		} else if (!quote && strchr(BLANKS JOINED, *at) && text_starts_with(at + 1, "<<")) {
			const char *name = at + 3 + strspn(at + 3, "-" BLANKS "\"'");

			if (isalpha((unsigned char)*name) || *name == '_')
				strlist_take(
					delimiters,
					text_copy_bytes(name, strspn(name, NAME_CHARACTERS "-.")));
		}
	}
}

static bool add_here_document(struct instruction_reader *reader, const char *delimiter,
			      struct buffer *text)
{
	for (const char *line; (line = next_line(reader));) {
		const char *rest = text_after(line + strspn(line, "\t"), delimiter);

		buffer_add(text, "\n");
		buffer_add(text, line);
		if (rest && !rest[strspn(rest, BLANKS)])
			return true;
	}
	return false;
}

static void split(const char *text, struct docker_instruction *instruction)
{
	const char *at = text + strcspn(text, BLANKS JOINED);

	instruction->keyword = text_copy_bytes(text, (size_t)(at - text));
	while (text_starts_with(at += strspn(at, BLANKS JOINED), "--"))
		at += strcspn(at, BLANKS);
	instruction->text = text_copy(at);
	instruction->text_line = instruction->lines.first;
	for (; text < at; text++)
		instruction->text_line += *text == JOINED[0];
}

bool instructions_next(struct instruction_reader *reader, struct docker_instruction *instruction)
{
	AUTO(buffer_clear) struct buffer text = { 0 };
	AUTO(strlist_clear) struct strlist delimiters = { 0 };
	const char *line = next_line(reader);

	docker_instruction_clear(instruction);
	while (line && is_blank_or_comment(line))
		line = next_line(reader);
	if (!line)
		return false;
	instruction->lines.first = reader->next;
	join_lines(reader, line + strspn(line, BLANKS), &text);
	if (matches_in_any_case(text.items, TEXTS("RUN*", "COPY*", "ADD*", "ONBUILD*")))
		find_delimiters(text.items, &delimiters);
	for (size_t i = 0; i < delimiters.count; i++) {
		if (!add_here_document(reader, delimiters.items[i], &text))
			return FAIL(&reader->file->error,
				    "line %zu: no line ends the here-document %s",
				    instruction->lines.first, delimiters.items[i]);
	}
	instruction->lines.last = reader->next;
	split(text.items, instruction);
	/* It comes with text that is pasted from a web page, and would hide the instruction. */
	return !strstr(instruction->keyword, "\xc2\xa0") ||
	       FAIL(&reader->file->error,
		    "line %zu: it has a non-breaking space; write a plain one",
		    instruction->lines.first);
}

struct words instruction_words(const struct docker_instruction *instruction,
			       struct build_file *file, const struct scope *scope)
{
	const size_t line = instruction->text_line;
	struct word_reader reader = { file, scope, instruction->text, { line, line }, false, 0 };
	struct words words = { 0 };

	while (*reader.at && *reader.at != '\n') {
		word_reader_read(&reader, &words);
		word_reader_skip_blanks(&reader);
	}
	return words;
}

bool instruction_exec_form(const struct docker_instruction *instruction, struct words *words)
{
	AUTO(strlist_clear) struct strlist parts = { 0 };

	strlist_split(&parts, instruction->text, JOINED);

	AUTO_FREE char *text = strlist_join(&parts, "");
	json_t *array = text[0] == '[' ? json_loads(text, JSON_DISABLE_EOF_CHECK, NULL) : NULL;
	const bool is_array = json_is_array(array);
	for (size_t i = 0; json_is_string(json_array_get(array, i)); i++)
		words_add(words, text_copy(json_string_value(json_array_get(array, i))),
			  instruction->lines);
	json_decref(array);
	return is_array;
}

void docker_instruction_clear(struct docker_instruction *instruction)
{
	free(instruction->keyword);
	free(instruction->text);
	*instruction = (struct docker_instruction){ 0 };
}
