/* fpenv: puts a whole build under the wrappers. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "build/build.h"
#include "cli/program.h"
#include "command.h"
#include "root/command.h"
#include "runtime/runtime.h"
#include "show_config.h"

struct request {
	const char *print_format;
	bool for_runtimes;
	bool shows_config;
	bool has_no_hook;
	struct injection_request injection;
};

static bool print_variables(const struct request *request, struct error *error)
{
	AUTO(environment_clear) struct environment environment = { 0 };

	if (request->for_runtimes)
		runtime_environment_make(&environment, NULL);
	else if (!build_list_variables(&environment, !request->has_no_hook, error))
		return false;
	return environment_print(&environment, request->print_format, error);
}

static bool print_config(struct error *error)
{
	AUTO(config_clear) struct config config = { 0 };

	if (!config_load(&config, error))
		return false;
	show_config(&config);
	return true;
}

/* What fpenv does instead of running a command. */
static bool run_action(const struct request *request, char *const *operands, struct error *error)
{
	const bool injects = inject_is_requested(&request->injection);

	if (operands[0])
		return FAIL(error, "unexpected '%s'; see fpenv --help", operands[0]);
	if (request->for_runtimes && (injects || request->shows_config))
		return FAIL(error, "unexpected %s after --runtime; see fpenv --help",
			    injects ? "option of an install" : "'--show-config'");
	if (injects + request->shows_config + (request->print_format != NULL) > 1)
		return FAIL(error, "these options do not go together; see fpenv --help");
	if (injects)
		return inject_command(&request->injection, error);
	return request->shows_config ? print_config(error) : print_variables(request, error);
}

static int run_with_runtimes(char *const *words)
{
	AUTO(environment_clear) struct environment environment = { 0 };
	AUTO(strlist_clear) struct strlist argv = { 0 };

	runtime_environment_make(&environment, words[0]);
	environment_apply(&environment);
	runtime_command(words, &argv);
	execvp(argv.items[0], argv.items);
	return command_fail(argv.items[0]);
}

static int run_command(const struct request *request, char *const *words)
{
	for (; *words && (*words)[0] != '=' && (*words)[strcspn(*words, "=/")] == '='; words++)
		putenv(*words);
	if (!*words)
		return program_complain("no command; see fpenv --help");
	return request->for_runtimes ? run_with_runtimes(words)
				     : build_run(words, !request->has_no_hook);
}

static int fpenv_main(void *options, char *const *operands)
{
	AUTO(error_clear) struct error error = { 0 };
	const struct request *request = options;

	if (request->print_format || request->shows_config ||
	    inject_is_requested(&request->injection))
		return run_action(request, operands, &error) ? EXIT_SUCCESS
							     : program_complain(error.message);
	return run_command(request, operands);
}

static const struct command_option options[] = {
	{ "print", "FORMAT", "Print the variables instead of running a command.",
	  "The form sh is for a shell's eval, and env is unquoted NAME=VALUE lines for a CI job's "
	  "environment file.",
	  STORED_IN(struct request, print_format), .choices = TEXTS("sh", "env"), .implied = "sh" },
	{ "no-hook", NULL, "Preload no library, and wrap only the tools that are found on PATH.",
	  "The build then sees the shims' paths.", STORED_IN(struct request, has_no_hook) },
	{ "runtime", NULL,
	  "Run a program, not a build: make the JVM, Node.js, Python, .NET and Erlang keep and "
	  "name their frames.",
	  STORED_IN(struct request, for_runtimes) },
	{ "show-config", NULL, "Show each setting in force with its origin, and the tools found.",
	  STORED_IN(struct request, shows_config) },
	{ "install", NULL,
	  "Put the system's own compilers and linkers under fpcc, however they are called.",
	  "Each gets the suffix .fpcc-real, and a copy of the wrapper takes its place. Under dpkg "
	  "it is diverted, and a hook takes in later compilers. Run from a bundle outside the "
	  "root, fpenv copies the bundle to /opt/fpcc.",
	  STORED_IN(struct request, injection.installs) },
	{ "refresh", NULL,
	  "After --install, take in compilers that were installed, upgraded or removed.",
	  "In a root without an install it does nothing.",
	  STORED_IN(struct request, injection.refreshes) },
	{ "uninstall", NULL, "Undo --install, also one that was interrupted.",
	  STORED_IN(struct request, injection.uninstalls) },
	{ "root", "DIR", "Install, refresh or uninstall in the root file system DIR, not in /.",
	  "No link is followed out of it.", STORED_IN(struct request, injection.root),
	  .only_once = true },
	{ "dry-run", NULL, "Only say what an install, a refresh or an uninstall would change.",
	  STORED_IN(struct request, injection.is_dry_run) },
	{ "preset", "NAME", "With --install, put a ready-made configuration in force.",
	  STORED_IN(struct request, injection.preset), .choices = TEXTS("buildroot", "profiling"),
	  .only_once = true },
	{ 0 },
};

static const struct subcommand fpenv_command = {
	.usage = TEXTS("[--no-hook|--runtime] [--] [NAME=VALUE]... COMMAND [ARGUMENT]...",
		       "[--no-hook|--runtime] --print[=FORMAT]",
		       "--install [--root=DIR] [--preset=NAME] [--dry-run]",
		       "--refresh|--uninstall [--root=DIR] [--dry-run]", "--show-config"),
	.description = "Runs a build with its C, C++, Rust, Go and Zig tools under fpcc, so that "
		       "all of it gets frame pointers and each link is verified. It catches each "
		       "tool as it starts, and edits no build file. At the end it names any new "
		       "program or library that breaks stacks and that no link accepted.",
	.examples = TEXTS("fpenv make", "eval \"$(fpenv --print)\"",
			  "fpenv --install --root rootfs --preset buildroot"),
	.exit_status = "the command's own; or 1 if the last look finds an error, 2 for an error of "
		       "fpenv, 126 if the command cannot "
		       "be run, and 127 if it was not found.",
	.options = options,
	.runs_operands = true,
	.request_size = sizeof(struct request),
	.run = fpenv_main,
};

int main(int argc, char **argv)
{
	static const struct subcommand *const commands[] = { &fpenv_command, NULL };

	return program_main(&(struct cli_program){ "fpenv", commands }, argc, argv);
}
