/* What a gcc or clang command line asks for. It borrows the words, with @files expanded. */
#pragma once

#include <stdbool.h>

#include "argv/cc_options.h"
#include "base/memory.h"
#include "base/strlist.h"

enum cc_stage {
	CC_STAGE_QUERY,  /* builds nothing */
	CC_STAGE_EARLY,  /* -E, -S, a precompiled header and the like */
	CC_STAGE_OBJECT, /* -c */
	CC_STAGE_PARTIAL_LINK,
	CC_STAGE_LINK,
};

/* An input, or an option with its value: words `first` up to `first + count`. */
struct cc_argument {
	enum cc_role role;
	size_t first;
	size_t count;
	const char *value;    /* of an input, its path */
	const char *language; /* the -x in force, or NULL */
};

struct cc_command {
	const struct strlist *words;
	ARRAY_OF(struct cc_argument) arguments;
	size_t options_end; /* the argument before which an option may be added */
	enum cc_stage stage;
	char *output;       /* NULL if implied */
	const char *target; /* NULL if not given */
	unsigned word_size;
	size_t source_count; /* headers too */
	size_t assembly_count;
	bool is_kernel;
	bool uses_lto;
	bool has_script;
	bool has_no_start_files;
};

void cc_command_parse(struct cc_command *command, const struct strlist *words);
void cc_command_clear(struct cc_command *command);

/* The file that the command makes if it links. */
const char *cc_linked_output(const struct cc_command *command);

bool cc_argument_is_input(const struct cc_argument *argument);

/* Whether it is a file that this command turns into an object. */
bool cc_argument_is_translated(const struct cc_argument *argument);

/* The words that a -Wl or -Xlinker hands to the linker, with its @files expanded. */
void cc_argument_linker_words(const struct cc_argument *argument, struct strlist *words);
