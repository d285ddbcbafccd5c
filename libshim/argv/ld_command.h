/* A linker's command line, in the dialect that bfd, gold, lld and mold share. */
#pragma once

#include <stdbool.h>

#include "argv/rewrite.h"
#include "base/memory.h"

struct ld_input {
	const char *name;
	bool is_library; /* from -l */
	bool only_static;
};

/* Borrows from the words. */
struct ld_command {
	const char *output; /* NULL if implied */
	const char *sysroot;
	const char *map;
	ARRAY_OF(struct ld_input) inputs;
	ARRAY_OF(const char *) directories;
	bool prints_map; /* or a table that a map would take in */
	bool is_query;
	bool is_relocatable;
	bool has_script;
};

void ld_command_parse(struct ld_command *command, const struct strlist *words);
void ld_command_clear(struct ld_command *command);

enum ld_edit {
	LD_EDIT_NOTHING,
	LD_EDIT_KEEP_SYMBOLS,
	LD_EDIT_NO_STRIPPING, /* for zig, which takes --strip-debug for --strip-all */
	LD_EDIT_FOR_RELINK,   /* no stripping, and no option that writes a file */
};

/* Edits word by word, because a driver's -Wl options may part an option from its value. */
struct ld_editor {
	enum ld_edit edit;
	bool at_value;
	bool drops_value;
};

/* Returns `word` itself, its replacement, or NULL to drop it. */
const char *ld_editor_next(struct ld_editor *editor, const char *word);

void ld_rewrite(const struct strlist *words, enum ld_edit edit, struct rewrite *rewrite);
