/* Splits CMake, Meson, Zig and TOML into names, strings and punctuation, without comments. */
#pragma once

#include "lint/build_file.h"

struct syntax {
	const char *comment; /* starts one that lasts to the end of the line */
	const char *quotes;
	const char *raw_quotes; /* those of them in which a backslash is itself */
	const char *punctuation;
	const char *line_string; /* starts one that lasts to the end of the line; or NULL */
	bool has_triple_quotes;
	bool has_brackets; /* CMake's [[string]] and #[[comment]] */
};

enum token_kind {
	TOKEN_END,
	TOKEN_NAME,
	TOKEN_STRING, /* without its quotes, and with its escapes as they are */
	TOKEN_PUNCTUATION,
};

struct token {
	enum token_kind kind;
	char *text;
	struct span lines;
};

struct tokens {
	struct token *items;
	size_t count;
	size_t capacity;
};

/* Stops at a string or comment that has no end, and leaves an error in the file. */
struct tokens tokens_read(struct build_file *file, const struct syntax *syntax);

/* Outside the list, also at index -1, a TOKEN_END with empty text. */
const struct token *tokens_at(const struct tokens *tokens, size_t index);

/* Whether it is that name or punctuation. */
bool tokens_is(const struct tokens *tokens, size_t index, const char *text);

/* Whether it is one of those characters of punctuation. */
bool tokens_is_one_of(const struct tokens *tokens, size_t index, const char *characters);
void tokens_clear(struct tokens *tokens);
