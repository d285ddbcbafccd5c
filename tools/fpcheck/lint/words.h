/* Splits text into words as a shell does, with the variables that are known filled in. */
#pragma once

#include "lint/variables.h"

struct word {
	char *text;
	struct span lines;
};

struct words {
	struct word *items;
	size_t count;
	size_t capacity;
};

struct word_reader {
	struct build_file *file;
	const struct scope *scope;
	const char *at;
	struct span lines; /* where `at` is; more than one line if the text does not tell */
	bool is_shell;     /* and not the arguments of ENV or FROM, which have no operators */
	unsigned nesting;  /* of substitutions */
};

/* Moves on by one character, and counts lines. */
void word_reader_step(struct word_reader *reader);
void word_reader_skip_blanks(struct word_reader *reader);

/* Reads one word, which a variable may turn into none or several. */
void word_reader_read(struct word_reader *reader, struct words *words);

/* Takes over `text`. */
void words_add(struct words *words, char *text, struct span lines);
void words_clear(struct words *words);
