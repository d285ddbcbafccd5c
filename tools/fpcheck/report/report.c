/* fpcheck report: what the wrappers did in a build, from its log. */
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "output/messages.h"
#include "output/output.h"
#include "report/summary_forms.h"

static size_t count_exempted(const struct summary *summary)
{
	size_t total = json_object_size(summary->compiled);
	const char *name;
	json_t *count;

	json_object_foreach(summary->accepted, name, count) total +=
		log_count(summary->accepted, name);
	return total;
}

static int compare_worst_first(const void *a, const void *b)
{
	const struct summary *sides[] = { a, b };
	size_t badness[2][4];

	for (size_t i = 0; i < ARRAY_SIZE(sides); i++) {
		badness[i][0] = summary_worst(sides[i]);
		badness[i][1] = sides[i]->statuses[LINK_FAIL];
		badness[i][2] = log_count(sides[i]->counts, "violation");
		badness[i][3] = count_exempted(sides[i]);
	}
	for (size_t i = 0; i < ARRAY_SIZE(badness[0]); i++) {
		if (badness[0][i] != badness[1][i])
			return badness[0][i] > badness[1][i] ? -1 : 1;
	}
	return strcmp(sides[0]->name, sides[1]->name);
}

static enum exit_status print_report(struct summary *whole, struct summary *parts, size_t count,
				     bool as_json)
{
	if (whole->lines == 0)
		return whole->is_damaged ? EXIT_NOT_CHECKED
					 : complain("the log is empty: no wrapper wrote to it");
	summary_total(whole);
	qsort(parts, count, sizeof(*parts), compare_worst_first);
	(as_json ? summary_print_json : summary_print_text)(whole, parts, count);
	if (summary_worst(whole) == LINK_ERROR)
		return EXIT_NOT_CHECKED;
	return summary_worst(whole) == LINK_FAIL ? EXIT_VIOLATIONS : EXIT_CLEAN;
}

static enum exit_status report_on(char *const *logs, bool as_json)
{
	AUTO(strlist_clear) struct strlist paths = { 0 };
	AUTO(summary_close) struct summary whole = { 0 };

	summary_open(&whole, "");
	for (; *logs; logs++)
		log_add_paths(&paths, *logs);

	AUTO_FREE struct summary *parts = memory_new(paths.count, sizeof(*parts));
	for (size_t i = 0; i < paths.count; i++) {
		summary_open(&parts[i], paths.items[i]);
		parts[i].is_damaged =
			log_read(paths.items[i], false, summary_add_line, &parts[i]) != LOG_WHOLE;
		summary_total(&parts[i]);
		summary_merge(&whole, &parts[i]);
	}

	const enum exit_status status = print_report(&whole, parts, paths.count, as_json);
	for (size_t i = 0; i < paths.count; i++)
		summary_close(&parts[i]);
	return status;
}

struct request {
	enum format format;
};

static int report_main(void *options, char *const *logs)
{
	const struct request *request = options;

	if (!logs[0])
		return (int)complain("report needs a log, which FPCC_LOG=FILE makes a build write");
	return (int)report_on(logs, request->format == FORMAT_JSON);
}

static const struct command_option options[] = {
	{ "format", "FORMAT", "Choose the form of the report.", STORED_IN(struct request, format),
	  .choices = TEXTS("text", "json"), .initial = "text" },
	{ 0 },
};

const struct subcommand report_command = {
	.name = "report",
	.summary = "Add up what the wrappers did in a build.",
	.usage = TEXTS("report [OPTION]... LOG..."),
	.description =
		"Adds up the logs that builds write when FPCC_LOG names a file: what was "
		"rewritten, verified, exempted and refused. Several logs get a row each, worst "
		"first. A LOG may be a directory that holds packages' logs, and - is stdin.",
	.examples = TEXTS("FPCC_LOG=$PWD/fpcc.log fpenv make", "fpcheck report fpcc.log",
			  "fpcheck report */*.fpcc.log"),
	.exit_status = "0 if no link failed, 1 if one did, and 2 if a log is damaged or records a "
		       "link that could not be checked.",
	.options = options,
	.request_size = sizeof(struct request),
	.run = report_main,
};
