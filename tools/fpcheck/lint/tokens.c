#include "lint/tokens.h"

#include <stdlib.h>

#include "base/text.h"

/* A token's text, and all that it takes up. */
struct extent {
	enum token_kind kind; /* TOKEN_END for blanks and comments */
	size_t start, length;
	size_t total; /* 0 if it has no end */
};

static struct extent measure_quoted(const struct syntax *syntax, const char *text)
{
	const size_t width =
		syntax->has_triple_quotes && text[1] == text[0] && text[2] == text[0] ? 3 : 1;
	const bool has_escapes =
		!strchr(syntax->raw_quotes, text[0]) && (width == 1 || text[0] == '"');

	for (size_t i = width; text[i]; i += 1U + (has_escapes && text[i] == '\\' && text[i + 1])) {
		/* One of the string's own quotes may come right before the three. */
		if (strncmp(text + i, text, width) == 0 &&
		    (width == 1 || text[i + width] != text[0]))
			return (struct extent){ TOKEN_STRING, width, i - width, i + width };
	}
	return (struct extent){ 0 };
}

static size_t bracket_width(const char *text, char bracket)
{
	const size_t signs = text[0] == bracket ? strspn(text + 1, "=") : 0;

	return text[0] == bracket && text[1 + signs] == bracket ? signs + 2 : 0;
}

static struct extent measure_bracketed(const char *text, size_t opening)
{
	const size_t width = bracket_width(text + opening, '[');
	const size_t start = opening + width;

	for (size_t i = start; text[i]; i++) {
		if (bracket_width(text + i, ']') == width)
			return (struct extent){ opening ? TOKEN_END : TOKEN_STRING, start,
						i - start, i + width };
	}
	return (struct extent){ 0 };
}

static bool ends_name(const struct syntax *syntax, const char *text)
{
	return strchr(BLANKS "\n", *text) || strchr(syntax->punctuation, *text) ||
	       strchr(syntax->quotes, *text) || text_starts_with(text, syntax->comment);
}

static struct extent measure(const struct syntax *syntax, const char *text)
{
	const bool is_comment = text_starts_with(text, syntax->comment);
	size_t length = 0;

	if (strchr(BLANKS "\n", *text))
		return (struct extent){ .total = strspn(text, BLANKS "\n") };
	if (syntax->has_brackets && bracket_width(text + is_comment, '['))
		return measure_bracketed(text, is_comment);
	if (is_comment || (syntax->line_string && text_starts_with(text, syntax->line_string)))
		return (struct extent){ .total = strcspn(text, "\n") };
	if (strchr(syntax->quotes, *text))
		return measure_quoted(syntax, text);
	if (strchr(syntax->punctuation, *text))
		return (struct extent){ TOKEN_PUNCTUATION, 0, 1, 1 };
	while (!ends_name(syntax, text + length))
		length += 1U + (text[length] == '\\' && text[length + 1]);
	return (struct extent){ TOKEN_NAME, 0, length, length };
}

struct tokens tokens_read(struct build_file *file, const struct syntax *syntax)
{
	struct tokens tokens = { 0 };
	size_t line = 1;

	for (const char *at = file->text; *at;) {
		const struct extent extent = measure(syntax, at);
		const size_t first = line;

		if (extent.total == 0) {
			error_set(&file->error, "line %zu: a string or comment has no end", line);
			break;
		}
		for (size_t i = 0; i < extent.total; i++)
			line += at[i] == '\n';
		if (extent.kind != TOKEN_END)
			ARRAY_PUSH(&tokens, (struct token){ extent.kind,
							    text_copy_bytes(at + extent.start,
									    extent.length),
							    { first, line } });
		at += extent.total;
	}
	return tokens;
}

const struct token *tokens_at(const struct tokens *tokens, size_t index)
{
	static char nothing[1];
	static const struct token end = { .text = nothing };

	return index < tokens->count ? &tokens->items[index] : &end;
}

bool tokens_is(const struct tokens *tokens, size_t index, const char *text)
{
	const struct token *token = tokens_at(tokens, index);

	return token->kind != TOKEN_STRING && text_equal(token->text, text);
}

bool tokens_is_one_of(const struct tokens *tokens, size_t index, const char *characters)
{
	const struct token *token = tokens_at(tokens, index);

	return token->kind == TOKEN_PUNCTUATION && strchr(characters, token->text[0]);
}

void tokens_clear(struct tokens *tokens)
{
	for (size_t i = 0; i < tokens->count; i++)
		free(tokens->items[i].text);
	free(tokens->items);
}
