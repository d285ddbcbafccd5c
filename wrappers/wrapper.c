#include "wrapper.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "base/text.h"
#include "process/command.h"

static void print_for_shell(const char *word)
{
	static const char plain[] =
		"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_@%+=:,./-";

	if (word[0] && !word[strspn(word, plain)]) {
		fputs(word, stderr);
		return;
	}
	fputc('\'', stderr);
	for (; *word; word++) {
		if (*word == '\'')
			fputs("'\\''", stderr);
		else if ((unsigned char)*word < ' ' || *word == '\x7f')
			fprintf(stderr, "'$'\\%03o''", (unsigned)*word);
		else
			fputc(*word, stderr);
	}
	fputc('\'', stderr);
}

static void print_if_debugging(const struct wrapper *wrapper, const struct strlist *argv)
{
	const char *debug = getenv("FPCC_DEBUG");

	if (!debug || text_is_any(debug, TEXTS("", "0", "no")) || wrapper->is_probe)
		return;
	for (size_t i = 0; i < argv->count; i++) {
		print_for_shell(argv->items[i]);
		fputc(i + 1 < argv->count ? ' ' : '\n', stderr);
	}
}

/* Whether the rewrite is the user's expanded words, with more after them. */
static bool only_appends(const struct wrapper *wrapper, const struct rewrite *rewrite)
{
	const struct strlist *before = &wrapper->expanded.words;

	if (wrapper->expanded.drained_pipe || rewrite->words.count < before->count)
		return false;
	for (size_t i = 0; i < before->count; i++) {
		if (!text_equal(before->items[i], rewrite->words.items[i]))
			return false;
	}
	return true;
}

/* The user's own response files are passed on whenever nothing in them had to change. */
static bool build_argv(struct wrapper *wrapper, const struct rewrite *rewrite, struct strlist *argv,
		       struct error *error)
{
	const struct command command = { &wrapper->launch, wrapper->kind->syntax,
					 &wrapper->scratch };

	if (only_appends(wrapper, rewrite)) {
		strlist_extend(argv, &wrapper->launch, 0);
		strlist_extend(argv, &wrapper->typed, 0);
		strlist_extend(argv, &rewrite->words, wrapper->expanded.words.count);
	} else if (wrapper->expanded.file_count == 0) {
		strlist_extend(argv, &wrapper->launch, 0);
		strlist_extend(argv, &rewrite->words, 0);
	} else if (wrapper->expanded.quoted_backslashes.count) {
		AUTO_FREE char *text =
			response_join_as_spelled(&rewrite->words, &wrapper->expanded);

		strlist_extend(argv, &wrapper->launch, 0);
		if (!command_add_response_file(&command, text, argv, error))
			return false;
	} else if (!command_argv(&command, &rewrite->words, argv, error)) {
		return false;
	}
	print_if_debugging(wrapper, argv);
	return true;
}

bool wrapper_run(struct wrapper *wrapper, const struct rewrite *rewrite, struct error *error)
{
	AUTO(strlist_clear) struct strlist argv = { 0 };

	return build_argv(wrapper, rewrite, &argv, error) &&
	       process_run(&argv, &wrapper->status, error);
}

bool wrapper_hand_over(struct wrapper *wrapper, const struct rewrite *rewrite, struct error *error)
{
	AUTO(strlist_clear) struct strlist argv = { 0 };

	if (!build_argv(wrapper, rewrite, &argv, error))
		return false;
	return wrapper->scratch.directory ? process_run(&argv, &wrapper->status, error)
					  : process_exec(&argv, error);
}

bool wrapper_pass_through(struct wrapper *wrapper, struct error *error)
{
	const struct rewrite unchanged = { .words = wrapper->expanded.words };

	return wrapper_hand_over(wrapper, &unchanged, error);
}

bool wrapper_expand(struct wrapper *wrapper, struct error *error)
{
	expansion_clear(&wrapper->expanded);
	return response_expand(&wrapper->typed, wrapper->kind->syntax, PIPES_READ,
			       &wrapper->expanded, error);
}

char *wrapper_report_path(const char *stand_in)
{
	return text_format("%s.report", stand_in);
}

void wrapper_close(struct wrapper *wrapper)
{
	config_clear(&wrapper->config);
	real_tool_clear(&wrapper->tool);
	strlist_clear(&wrapper->launch);
	strlist_clear(&wrapper->typed);
	expansion_clear(&wrapper->expanded);
	free(wrapper->report_path);
	free(wrapper->output);
	scratch_clear(&wrapper->scratch);
}
