/* fpcheck's subcommands. Each gets the arguments from its own name on, and returns the status. */
#pragma once

enum exit_status {
	EXIT_CLEAN = 0,
	EXIT_VIOLATIONS = 1,
	EXIT_NOT_CHECKED = 2,
};

enum exit_status scan_main(int argc, char **argv);
enum exit_status run_main(int argc, char **argv);
enum exit_status explain_main(int argc, char **argv);
enum exit_status report_main(int argc, char **argv);
enum exit_status lint_main(int argc, char **argv);
