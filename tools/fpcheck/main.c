#include "cli/program.h"

extern const struct subcommand scan_command, run_command, mend_command, unwind_command,
	explain_command, report_command, lint_command;

static const struct subcommand *const commands[] = {
	&scan_command,    &run_command,    &mend_command, &unwind_command,
	&explain_command, &report_command, &lint_command, NULL,
};

int main(int argc, char **argv)
{
	return program_main(&(struct cli_program){ "fpcheck", commands }, argc, argv);
}
