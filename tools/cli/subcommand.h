/* What a program and its subcommands accept. Parsing, help, manual and completion come from it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/strlist.h"
#include "base/text.h"

enum option_kind {
	OPTION_FLAG,
	OPTION_TEXT,
	OPTION_LIST, /* text that may be given several times */
	OPTION_CHOICE,
	OPTION_WHOLE_NUMBER,
	OPTION_NUMBER,
};

/* Where in the request an option's value goes. The member's type decides how it is parsed. */
#define STORED_IN(request, member)                                                                 \
	.offset = offsetof(request, member),                                                       \
	.kind = _Generic(((request *)0)->member, bool: OPTION_FLAG, const char *: OPTION_TEXT,     \
			 struct strlist: OPTION_LIST, unsigned: OPTION_CHOICE,                     \
			 long: OPTION_WHOLE_NUMBER, double: OPTION_NUMBER)

struct command_option {
	const char *name;  /* without the dashes */
	const char *value; /* its name in the help; FILE, LOG, DIR and PID are completed as such */
	const char *help;  /* a sentence or two */
	const char *details; /* more, for the manual page alone */
	size_t offset;
	/* An enum gets the index of one of these. For text they are only offered by completion. */
	const char *const *choices;
	double least, most;
	const char *initial; /* the value if the option is not given */
	const char *implied; /* the value if it is given without one, which this permits */
	enum option_kind kind;
	bool only_once;
};

struct subcommand {
	const char *name;
	const char *summary;      /* a few words, for the list of subcommands */
	const char *const *usage; /* each form, after the program's name */
	const char *description;  /* a paragraph */
	const char *const *examples;
	const char *exit_status;
	const struct command_option *options; /* up to a row of zeros; or NULL */
	bool runs_operands; /* they are another command, whose options must be left alone */
	size_t request_size;
	/* `request` starts zeroed and holds the options. `operands` ends in NULL. */
	int (*run)(void *request, char *const *operands);
};

struct cli_program {
	const char *name;
	/* Up to a NULL. The first one runs if none is named. */
	const struct subcommand *const *commands;
};

#define FOR_EACH_OPTION(option, command)                                                           \
	for (const struct command_option *(option) = (command)->options;                           \
	     (option) && (option)->name; (option)++)

static inline bool program_has_subcommands(const struct cli_program *program)
{
	return program->commands[1] != NULL;
}
