/* A program and its leading words, to which a list of arguments of any length can be handed. */
#pragma once

#include "argv/response_file.h"
#include "process/process.h"
#include "process/scratch.h"

struct command {
	const struct strlist *prefix; /* launchers, then the tool */
	enum response_syntax syntax;
	struct scratch *scratch;
};

/* Arguments too long for exec go into a response file in the scratch directory. */
bool command_argv(const struct command *command, const struct strlist *words, struct strlist *argv,
		  struct error *error);

/* Writes `text` to a file in the scratch directory, and appends its @name. */
bool command_add_response_file(const struct command *command, const char *text,
			       struct strlist *argv, struct error *error);

/* process_capture() of that argv. */
char *command_capture(const struct command *command, const struct strlist *words,
		      struct capture capture, struct error *error);
