/* Splits a Dockerfile into instructions. */
#pragma once

#include "lint/words.h"

struct instruction_reader {
	struct build_file *file;
	size_t next; /* the index of a line */
	char escape;
};

struct docker_instruction {
	char *keyword;
	char *text; /* past options such as --mount, with its here-documents */
	struct span lines;
	size_t text_line;
};

struct instruction_reader instructions_open(struct build_file *file);

/* False at the end, or with an error in the file. Frees what `instruction` held before. */
bool instructions_next(struct instruction_reader *reader, struct docker_instruction *instruction);

/* The arguments of FROM, ARG or ENV. */
struct words instruction_words(const struct docker_instruction *instruction,
			       struct build_file *file, const struct scope *scope);

/* Appends the strings of a JSON array. False if it is none, which makes it a shell's command. */
bool instruction_exec_form(const struct docker_instruction *instruction, struct words *words);

void docker_instruction_clear(struct docker_instruction *instruction);
