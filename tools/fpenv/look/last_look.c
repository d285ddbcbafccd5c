#include "look/last_look.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "build/links.h"
#include "cli/program.h"
#include "look/unseen_file.h"
#include "look/walk.h"
#include "process/cache.h"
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

static struct timespec parse_time(const char *text)
{
	char *rest;
	const time_t seconds = (time_t)strtoll(text, &rest, 10);

	return (struct timespec){ seconds, strtol(rest, NULL, 10) };
}

void last_look_prepare(struct last_look *look, const struct config *config)
{
	const char *here = config->directory;
	const char *outer = text_of_variable(LOOK_VARIABLE);
	const enum severity severity = severity_of_unseen(config);
	AUTO_FREE char *cache = cache_directory();
	AUTO_FREE char *home = path_resolve(text_of_variable("HOME"));
	/* What was only a warning has to be looked at again once it is an error. */
	AUTO_FREE char *key = text_format("%d %d %s", severity, config_mode(config), here);

	look->config = config;
	look->is_wanted = severity != SEVERITY_IGNORE && !text_equal(here, "/") &&
			  !(outer[0] && path_is_within(here, outer));
	look->stamp = cache ? text_format("%s/looked-%016" PRIx64, cache, text_hash(key)) : NULL;

	AUTO_FREE char *stamp = look->stamp ? path_read_link(look->stamp) : NULL;
	const struct timespec last = stamp ? parse_time(stamp) : (struct timespec){ 0 };
	look->is_first = !stamp;
	/* Files get their times from the coarse clock. What a home holds is no build's. */
	clock_gettime(CLOCK_REALTIME_COARSE, &look->since);
	if (time_is_before(last, look->since) && !text_equal(here, home))
		look->since = last;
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

/* Returns whether nothing is an error. */
static bool look_at_files(const struct last_look *look)
{
	const struct config *config = look->config;
	const char *limit = config_text(config, SETTING_LOOK_LIMIT);
	AUTO(strlist_clear) struct strlist paths = { 0 };
	AUTO(strlist_clear) struct strlist lines = { 0 };
	const bool is_whole = walk_for_programs(look->since, strtoul(limit, NULL, 10), &paths);

	for (size_t i = 0; i < paths.count; i++) {
		char *line = unseen_file_describe(paths.items[i], config);

		if (line)
			strlist_take(&lines, line);
	}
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

int last_look_take(const struct last_look *look, int exit_code)
{
	struct timespec now;

	clock_gettime(CLOCK_REALTIME, &now);
	catch_crashes(exit_code);
	/* The stamp stays, so that an error is one again the next time. */
	if (look->is_wanted && !look_at_files(look))
		return exit_code ? exit_code : EXIT_FAILURE;

	AUTO_FREE char *stamp = text_format("%jd %ld", (intmax_t)now.tv_sec, now.tv_nsec);
	if (look->stamp)
		links_replace(look->stamp, stamp);
	return exit_code;
}

void last_look_clear(struct last_look *look)
{
	free(look->stamp);
}
