#include "lint/toml.h"

#include "lint/buffer.h"

static const struct syntax syntax = {
	.comment = "#",
	.quotes = "\"'",
	.raw_quotes = "'",
	.punctuation = "[]{},=",
	.has_triple_quotes = true,
};

struct parser {
	struct build_file *file;
	struct tokens tokens;
	size_t next;
	struct buffer key;
	ARRAY_OF(size_t) tables; /* the key's length for the header, then for each open brace */
};

static bool is_text(const struct token *token)
{
	return token->kind == TOKEN_NAME || token->kind == TOKEN_STRING;
}

/* The dots of a dotted key are part of its names. */
static void read_key(struct parser *parser, size_t prefix_length)
{
	const size_t line = tokens_at(&parser->tokens, parser->next)->lines.first;

	parser->key.count = prefix_length;
	buffer_add(&parser->key, prefix_length ? "." : "");
	for (const struct token *token; is_text(token = tokens_at(&parser->tokens, parser->next)) &&
					token->lines.first == line;
	     parser->next++)
		buffer_add(&parser->key, token->text);
}

static void read_header(struct parser *parser)
{
	while (tokens_is(&parser->tokens, parser->next, "["))
		parser->next++;
	read_key(parser, 0);
	parser->tables.items[0] = parser->key.count;
	parser->tables.count = 1;
}

static void skip_value(struct parser *parser)
{
	size_t depth = 0;

	do {
		depth += tokens_is(&parser->tokens, parser->next, "[");
		depth -= depth && tokens_is(&parser->tokens, parser->next, "]");
	} while (++parser->next < parser->tokens.count && depth);
}

/* False if there is no value yet, as at the start of an inline table. */
static bool read_entry(struct parser *parser, struct toml_entry *entry)
{
	entry->lines = parser->tokens.items[parser->next].lines;
	read_key(parser, parser->tables.items[parser->tables.count - 1]);
	if (!tokens_is(&parser->tokens, parser->next, "=") ||
	    ++parser->next == parser->tokens.count)
		return false;
	if (tokens_is(&parser->tokens, parser->next, "{")) {
		ARRAY_PUSH(&parser->tables, parser->key.count);
		return false;
	}
	entry->key = parser->key.items;
	entry->tokens = &parser->tokens.items[parser->next];
	skip_value(parser);
	entry->count = (size_t)(parser->tokens.items + parser->next - entry->tokens);
	return build_file_spend(parser->file, parser->key.count);
}

void toml_read(struct build_file *file, void (*take)(void *context, const struct toml_entry *entry),
	       void *context)
{
	struct parser parser = { .file = file, .tokens = tokens_read(file, &syntax) };
	struct toml_entry entry = { 0 };

	ARRAY_PUSH(&parser.tables, 0);
	while (parser.next < parser.tokens.count) {
		if (tokens_is(&parser.tokens, parser.next, "[")) {
			read_header(&parser);
		} else if (!is_text(&parser.tokens.items[parser.next])) {
			parser.tables.count -= parser.tables.count > 1 &&
					       tokens_is(&parser.tokens, parser.next, "}");
			parser.next++;
		} else if (read_entry(&parser, &entry)) {
			file->statement = entry.lines.first;
			take(context, &entry);
		}
	}
	free(parser.tables.items);
	buffer_clear(&parser.key);
	tokens_clear(&parser.tokens);
}
