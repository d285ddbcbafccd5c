#include "cli/program.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli/completion.h"
#include "cli/help.h"
#include "cli/manual.h"
#include "cli/options.h"
#include "config/suggest.h"
#include "report/escape.h"

static const char *program_name;

void program_say(const char *level, const char *message)
{
	fflush(stdout);
	fprintf(stderr, "%s: %s: ", program_name, level);
	escape_text(stderr, message);
	putc('\n', stderr);
}

int program_complain(const char *message)
{
	program_say("error", message);
	return EXIT_TROUBLE;
}

static void run_out_of_memory(void)
{
	fprintf(stderr, "%s: error: out of memory\n", program_name);
	_exit(EXIT_TROUBLE);
}

static const struct subcommand *find_subcommand(const struct cli_program *program, const char *word)
{
	if (!word || !program_has_subcommands(program))
		return NULL;
	for (const struct subcommand *const *command = program->commands; *command; command++) {
		if (text_equal((*command)->name, word))
			return *command;
	}
	return NULL;
}

/* An operand is a path, so it can be a misplaced or mistyped word only if there is no such file. */
static bool check_first_operand(const struct parsed *parsed, const char *first_word,
				struct error *error)
{
	const struct cli_program *program = parsed->program;
	const char *word = parsed->operands.count ? parsed->operands.items[0] : NULL;
	AUTO(strlist_clear) struct strlist names = { 0 };

	if (!word || !program_has_subcommands(program) || strpbrk(word, "-./") ||
	    access(word, F_OK) == 0)
		return true;
	if (word != first_word)
		return !find_subcommand(program, word) ||
		       FAIL(error, "%s: No such file; a subcommand comes before the options", word);
	for (const struct subcommand *const *command = program->commands; *command; command++)
		strlist_add(&names, (*command)->name);
	FOR_EACH_OPTION(option, &common_options)
		strlist_take(&names, text_format("--%s", option->name));

	const char *meant = suggest_close(word, (const char *const *)names.items);
	return !meant || FAIL(error, "%s: No such file or subcommand; did you mean %s %s?", word,
			      program->name, meant);
}

static int run(const struct cli_program *program, char *const *words)
{
	AUTO(error_clear) struct error error = { 0 };
	const struct subcommand *named = find_subcommand(program, words[0]);
	AUTO(parsed_clear)
	struct parsed parsed = { .program = program,
				 .command = named ? named : program->commands[0] };
	const bool is_parsed = options_parse(&parsed, words + (named != NULL), &error);

	if ((!named && !check_first_operand(&parsed, words[0], &error)) || !is_parsed)
		return program_complain(error.message);
	if (parsed.wants_help)
		help_write(program, named);
	else if (parsed.wants_version)
		printf("%s %s\n", program->name, FPCC_VERSION);
	else
		return parsed.command->run(parsed.request, parsed.operands.items);
	return 0;
}

int program_main(const struct cli_program *program, int argc, char **argv)
{
	int status = 0;

	program_name = program->name;
	memory_on_exhaustion(run_out_of_memory);
	if (argc == 0)
		return EXIT_TROUBLE;

	/* These two serve the build and the completion script, and are not for users. */
	if (argc > 1 && text_equal(argv[1], "--describe=manual"))
		manual_write(program);
	else if (argc > 1 && text_equal(argv[1], "--describe=completion"))
		completion_write(program, find_subcommand(program, argv[2]));
	else
		status = run(program, argv + 1);
	if (fflush(stdout) == 0 && !ferror(stdout))
		return status;

	AUTO_FREE char *message = text_format("cannot write the report: %s", strerror(errno));
	return program_complain(message);
}
