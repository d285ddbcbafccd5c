#include "scan/table.h"

#include <stdlib.h>

#include "output/messages.h"
#include "packages/advice.h"
#include "packages/packages.h"
#include "report/escape.h"
#include "report/terminal.h"
#include "scan/ranking.h"

enum {
	STATUS_WIDTH = 10,
	MOST_BLIND_SPOTS = 10,
	NEW_FAILURES_SHOWN = 10,
	/* A library that was built with frames has fewer violations, from its assembly. */
	LEAST_FRAMELESS_PERCENT = 10,
};

static const enum colour colours[STATUS_COUNT] = {
	[STATUS_PASS] = COLOUR_GREEN,
	[STATUS_FAIL] = COLOUR_RED,
	[STATUS_UNVERIFIED] = COLOUR_YELLOW,
	[STATUS_ERROR] = COLOUR_RED,
};

static size_t function_count(const size_t *counts)
{
	size_t total = 0;

	for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
		total += counts[verdict];
	return total;
}

static void write_details(struct output *output, const struct row *row,
			  const struct checked_file *file, void *context)
{
	const bool is_member = row->content && row->content->records.items[0]->file.path[0];
	/* A long list belongs to a run on that one file, unless it is news or was asked for. */
	const bool lists_functions =
		output->list_all || (output->baseline.files && file->status == STATUS_FAIL);

	(void)context;
	output_count(output, file);
	if (file->status == STATUS_ERROR || (!lists_functions && is_member))
		return;
	if (is_member) {
		fputs(" ", stdout);
		escape_text(stdout, file->path + strlen(row->path));
		putchar('\n');
	}
	if (lists_functions)
		findings_write_details(stdout, file,
				       output->list_all ? SIZE_MAX : NEW_FAILURES_SHOWN);
	else if (!file->unwind.is_wanted)
		findings_write_problems(stdout, &file->problems, "  ", NEW_FAILURES_SHOWN);
}

static void write_row(struct output *output, const struct ranked_row *ranked, bool is_of_unwind)
{
	const struct row *row = ranked->row;

	terminal_write(stdout, colours[ranked->status], status_name(ranked->status), STATUS_WIDTH);
	if (is_of_unwind)
		printf(" %8zu %8zu %10zu %10zu  ", ranked->standings[STANDING_WRONG],
		       ranked->standings[STANDING_MISSING], ranked->standings[STANDING_UNDECIDED],
		       unwind_summary_total(ranked->standings));
	else
		printf(" %10zu %8zu %10zu  ", ranked->counts[VERDICT_VIOLATION],
		       ranked->counts[VERDICT_UNKNOWN], function_count(ranked->counts));
	escape_text(stdout, row->path);
	if (ranked->status == STATUS_UNVERIFIED && row->content->records.count) {
		fputs(": ", stdout);
		escape_text(stdout, row->content->records.items[0]->file.cause);
	}
	if (ranked->exempted)
		printf(": %zu exempted", ranked->exempted);
	if (ranked->accepted_by_link)
		printf(": %zu that its link accepted", ranked->accepted_by_link);
	if (ranked->baseline_count)
		printf(": %zu in the baseline", ranked->baseline_count);
	putchar('\n');
	if (row->error || row->content->records.count)
		ranking_visit(output, row, write_details, NULL);
}

static int compare_reach(const void *a, const void *b)
{
	const struct ranked_row *left = *(const struct ranked_row *const *)a;
	const struct ranked_row *right = *(const struct ranked_row *const *)b;

	if (left->row->loaded_by != right->row->loaded_by)
		return left->row->loaded_by > right->row->loaded_by ? -1 : 1;
	return (left > right) - (left < right);
}

static const char *package_of(const struct row *row, const struct strlist *names)
{
	if (!row->node)
		return NULL;

	AUTO_FREE char *path = node_path(row->node);
	const struct listed_file *file = packages_find(audit_packages(row->tree, names), path);
	return file ? file->package : NULL;
}

/* Adds its package to `to_rebuild`, if that would help. */
static void write_blind_spot(const struct ranked_row *spot, const char *package,
			     struct strlist *to_rebuild)
{
	const size_t violations = spot->counts[VERDICT_VIOLATION];
	const size_t functions = function_count(spot->counts);

	fputs("  ", stdout);
	escape_text(stdout, spot->row->path);
	printf(": %zu of %zu functions, loaded by %zu program%s", violations, functions,
	       spot->row->loaded_by, plural(spot->row->loaded_by));
	if (package) {
		fputs(", from the package ", stdout);
		escape_text(stdout, package);
	}
	putchar('\n');
	if (package && violations * 100 >= functions * LEAST_FRAMELESS_PERCENT &&
	    !strlist_contains(to_rebuild, package))
		strlist_add(to_rebuild, package);
}

static void write_blind_spots(const struct ranked_row *ranking, size_t count)
{
	AUTO(strlist_clear) struct strlist names = { 0 };
	AUTO(strlist_clear) struct strlist to_rebuild = { 0 };
	AUTO_FREE const struct ranked_row **spots = memory_new(count, sizeof(*spots));
	size_t found = 0;

	for (size_t i = 0; i < count; i++) {
		if (ranking[i].row->loaded_by && ranking[i].counts[VERDICT_VIOLATION])
			spots[found++] = &ranking[i];
	}
	qsort(spots, found, sizeof(*spots), compare_reach);
	for (size_t i = 0; i < found && i < MOST_BLIND_SPOTS; i++) {
		if (spots[i]->row->node)
			strlist_add(&names, spots[i]->row->node->name);
	}
	fputs(found ? "\nBlind spots, where stacks break inside a library:\n" : "", stdout);
	for (size_t i = 0; i < found && i < MOST_BLIND_SPOTS; i++)
		write_blind_spot(spots[i], package_of(spots[i]->row, &names), &to_rebuild);
	if (found > MOST_BLIND_SPOTS)
		printf("  and %zu more\n", found - MOST_BLIND_SPOTS);
	advice_for_packages(stdout, &to_rebuild);
}

static void write_standings(const struct ranked_row *ranking, size_t count)
{
	size_t counts[STANDING_COUNT] = { 0 };

	for (size_t i = 0; i < count; i++) {
		for (enum standing standing = 0; standing < STANDING_COUNT; standing++)
			counts[standing] += ranking[i].standings[standing];
	}
	printf("\n%zu function%s: %zu wrong, %zu missing, %zu undecided\n",
	       unwind_summary_total(counts), plural(unwind_summary_total(counts)),
	       counts[STANDING_WRONG], counts[STANDING_MISSING], counts[STANDING_UNDECIDED]);
}

static void write_total(const struct ranked_row *ranking, size_t count, bool is_of_unwind)
{
	size_t statuses[STATUS_COUNT] = { 0 };
	size_t counts[VERDICT_COUNT] = { 0 };

	for (size_t i = 0; i < count; i++) {
		statuses[ranking[i].status]++;
		for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
			counts[verdict] += ranking[i].counts[verdict];
	}

	const size_t files = count - statuses[STATUS_ERROR];
	printf("\n%zu file%s: %zu pass, %zu fail, %zu unverified", files, plural(files),
	       statuses[STATUS_PASS], statuses[STATUS_FAIL], statuses[STATUS_UNVERIFIED]);
	if (statuses[STATUS_ERROR])
		printf("; %zu error%s", statuses[STATUS_ERROR], plural(statuses[STATUS_ERROR]));
	if (is_of_unwind)
		write_standings(ranking, count);
	else
		printf("\n%zu function%s: %zu violation%s, %zu unknown\n", function_count(counts),
		       plural(function_count(counts)), counts[VERDICT_VIOLATION],
		       plural(counts[VERDICT_VIOLATION]), counts[VERDICT_UNKNOWN]);
}

static void write_for_programs(struct output *output, const struct row *row,
			       const struct checked_file *file, void *context)
{
	(void)context;
	output_write(output, file, row->location);
}

void table_write(struct output *output, const struct audit *audit)
{
	const size_t count = audit->rows.count;
	const bool is_of_unwind = audit->checker->proves_unwind;
	AUTO_FREE struct ranked_row *ranking = ranking_make(output, audit);

	if (output->format != FORMAT_TEXT) {
		for (size_t i = 0; i < count; i++)
			ranking_visit(output, ranking[i].row, write_for_programs, NULL);
		return;
	}
	if (count == 0)
		return;
	puts(is_of_unwind ? "status        wrong  missing  undecided  functions  file"
			  : "status     violations  unknown  functions  file");
	for (size_t i = 0; i < count; i++)
		write_row(output, &ranking[i], is_of_unwind);
	write_blind_spots(ranking, count);
	write_total(ranking, count, is_of_unwind);
}
