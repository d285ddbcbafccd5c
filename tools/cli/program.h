/* The main function of fpcheck and fpenv, and how they report an error. */
#pragma once

#include "cli/subcommand.h"

enum {
	EXIT_TROUBLE = 2
};

/* Finds the subcommand, parses its options and runs it. Returns the exit status. */
int program_main(const struct cli_program *program, int argc, char **argv);

/* "NAME: error: MESSAGE" on stderr, escaped. Returns EXIT_TROUBLE. */
int program_complain(const char *message);

/* The same line at any level, such as "warning". */
void program_say(const char *level, const char *message);
