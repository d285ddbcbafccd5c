/* Follows shell commands: a Makefile's recipe, or a Dockerfile's RUN or entry point. */
#pragma once

#include "lint/words.h"

enum language {
	LANGUAGE_C,
	LANGUAGE_RUST,
	LANGUAGE_CGO,
	LANGUAGE_COUNT,
};

/* What a stage's image is known to hold. A stage that is built FROM it starts with a copy. */
struct stage_facts {
	bool is_opaque; /* its base image may have set anything up */
	bool is_wrapped;
	bool has_c_compiler;
	bool is_for_other_language;           /* so make need not mean C */
	bool is_configured;                   /* by configure, CMake or Meson */
	bool may_keep_frames[LANGUAGE_COUNT]; /* through a file that was written or configured */
	bool was_built_with_frames;           /* so `make install` finds nothing left to compile */
	bool was_reported[LANGUAGE_COUNT];
};

struct script {
	struct build_file *file;
	struct scope *scope;
	struct stage_facts *stage; /* NULL in a Makefile */
	bool is_entry_point;
	bool is_covered; /* it runs under fpenv, or has taken variables from somewhere unseen */
	size_t branch_depth;
	unsigned nesting;
};

/* One command, past any prefix such as env or sudo. */
struct command {
	struct script *script;
	const char *program;      /* without its directory */
	const struct word *words; /* the program, then its arguments */
	size_t count;
};

/* shell.c */
void script_run(struct script *script, const char *text, struct span lines);

/* command.c */
void script_run_words(struct script *script, const struct word *words, size_t count);

/* As the command sees it; "" if the file has not set it. */
const char *command_variable(const struct command *command, const char *name);

/* The index of the first argument that matches a glob, or 0. */
size_t command_find(const struct command *command, const char *const *globs);

/* Whether an argument that the file does not tell could be a flag. */
bool command_has_unknown_flags(const struct command *command);

/* stage.c: notes text that may end in a file which a later command reads. */
void stage_note_text(struct stage_facts *stage, const char *text);

/* The rules: stage.c, strip.c and entry_point.c. */
void stage_check(const struct command *command);
void strip_check(const struct command *command);
void entry_point_check(const struct command *command);
