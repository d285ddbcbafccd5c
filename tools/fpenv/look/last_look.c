#include "look/last_look.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "cli/program.h"
#include "look/unseen_file.h"
#include "look/walk.h"
#include "report/escape.h"

/* The directory at which an fpenv above will look. */
#define LOOK_VARIABLE "FPCC_LAST_LOOK"

enum {
	MOST_NAMED = 5,
};

/* For the signal handler. */
static volatile sig_atomic_t crash_code;

static enum severity severity_of_unseen(const struct config *config)
{
	const enum severity severity = config_unseen_severity(config);

	if (config_mode(config) > MODE_WARN)
		return SEVERITY_IGNORE;
	return config_mode(config) == MODE_WARN && severity == SEVERITY_ERROR ? SEVERITY_WARNING
									      : severity;
}

/* What was excused, or only a warning, has to be looked at again when that changes. */
static char *key_of_look(const struct config *config)
{
	AUTO(strlist_clear) struct strlist facts = { 0 };

	strlist_take(&facts, text_format("%d %d %s", severity_of_unseen(config),
					 config_mode(config), config->directory));
	for (size_t i = 0; i < config->exemptions.count; i++) {
		for (size_t key = 0; key < EXEMPT_KEY_COUNT; key++) {
			strlist_extend(&facts, &config->exemptions.items[i].patterns[key], 0);
			strlist_add(&facts, "");
		}
	}
	return strlist_join(&facts, "\n");
}

void last_look_prepare(struct last_look *look, const struct config *config)
{
	const char *here = config->directory;
	const char *outer = text_of_variable(LOOK_VARIABLE);
	AUTO_FREE char *home = path_resolve(text_of_variable("HOME"));
	AUTO_FREE char *key = key_of_look(config);

	look->config = config;
	look->is_wanted = severity_of_unseen(config) != SEVERITY_IGNORE && !text_equal(here, "/") &&
			  !(outer[0] && path_is_within(here, outer));
	seen_files_open(&look->seen, key);
	/* Files get their times from the coarse clock. */
	if (text_equal(here, home))
		clock_gettime(CLOCK_REALTIME_COARSE, &look->since);
	if (look->is_wanted)
		setenv(LOOK_VARIABLE, here, 1);
}

static void on_crash(int number)
{
	static const char message[] =
		"fpenv: warning: the last look crashed, so it is incomplete\n";

	(void)number;
	file_write_all(STDERR_FILENO, message, sizeof(message) - 1);
	_exit(crash_code);
}

/* Another process may cut a file short while it is mapped. That is no reason to lose a build. */
static void catch_crashes(int exit_code)
{
	static const int crashes[] = { SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT };

	crash_code = exit_code;
	for (size_t i = 0; i < ARRAY_SIZE(crashes); i++)
		sigaction(crashes[i], &(struct sigaction){ .sa_handler = on_crash }, NULL);
}

static void report(const struct strlist *lines, enum severity severity)
{
	const bool is_one = lines->count == 1;
	AUTO_FREE char *message =
		text_format("%zu %s stacks, and no link accepted %s (unseen)", lines->count,
			    is_one ? "file breaks" : "files break", is_one ? "it" : "them");

	program_say(severity == SEVERITY_ERROR ? "error" : "warning", message);
	for (size_t i = 0; i < lines->count && i < MOST_NAMED; i++) {
		fputs("  ", stderr);
		escape_text(stderr, lines->items[i]);
		fputc('\n', stderr);
	}
	if (lines->count > MOST_NAMED)
		fprintf(stderr, "  and %zu more\n", lines->count - MOST_NAMED);
	fputs("  note: build again what is older than fpenv, or exempt a prebuilt file by "
	      "`output`; "
	      "fpcheck lists the functions\n",
	      stderr);
}

/* An error is not counted as seen, so that it is one again the next time. */
static void look_at_file(struct last_look *look, const char *path, struct strlist *lines)
{
	struct stat status;

	if (lstat(path, &status) != 0)
		return;

	char *line = unseen_file_describe(path, look->config);
	if (line)
		strlist_take(lines, line);
	if (!line || severity_of_unseen(look->config) != SEVERITY_ERROR)
		seen_files_add(&look->seen, path, &status);
}

/* Returns whether nothing is an error. */
static bool look_at_files(struct last_look *look)
{
	const struct config *config = look->config;
	const char *limit = config_text(config, SETTING_LOOK_LIMIT);
	const struct walk_request request = { strtoul(limit, NULL, 10), look->since, &look->seen };
	AUTO(strlist_clear) struct strlist paths = { 0 };
	AUTO(strlist_clear) struct strlist lines = { 0 };

	/* The command may have made the directory anew. If there is no way to it, we stay. */
	(void)!chdir(config->directory);

	const bool is_whole = walk_for_programs(&request, &paths);
	for (size_t i = 0; i < paths.count; i++)
		look_at_file(look, paths.items[i], &lines);
	if (lines.count)
		report(&lines, severity_of_unseen(config));
	if (!is_whole) {
		AUTO_FREE char *message = text_format("the last look stopped after %s entries "
						      "below %s; FPCC_LOOK_LIMIT sets that "
						      "number",
						      limit, config->directory);

		program_say("warning", message);
	}
	return lines.count == 0 || severity_of_unseen(config) != SEVERITY_ERROR;
}

int last_look_take(struct last_look *look, int exit_code)
{
	catch_crashes(exit_code);

	const bool is_clean = !look->is_wanted || look_at_files(look);
	if (look->is_wanted || look->seen.is_first)
		seen_files_save(&look->seen);
	return exit_code || is_clean ? exit_code : EXIT_FAILURE;
}

void last_look_clear(struct last_look *look)
{
	seen_files_close(&look->seen);
}
