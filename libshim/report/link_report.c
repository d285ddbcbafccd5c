#include "report/link_report.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/path.h"
#include "base/text.h"
#include "elf/source_lines.h"
#include "report/demangle.h"
#include "report/escape.h"
#include "report/findings.h"
#include "report/suggestion.h"
#include "report/table_advice.h"
#include "report/terminal.h"
#include "verify/wrong_code.h"

enum {
	MOST_LINES = 24,
	MOST_PATTERNS = 8,
	/* The whole name of a template may fill a screen by itself. */
	LONGEST_NAME = 100,
	MOST_FUNCTIONS_PER_ORIGIN = 8,
	/* An origin, one of its functions, and how many more there are. */
	SHORTEST_LIST = 3,
	MOST_UNCOVERED_BESIDE_FRAMES = 1,
};

/* The report so far. It is kept in memory, where its lines can be counted. */
struct page {
	const struct link_report *report;
	FILE *out;
	char *text;
	size_t size;
};

struct group {
	const struct origin *origin;
	const struct finding *first[MOST_FUNCTIONS_PER_ORIGIN];
	size_t count;
};

static size_t lines_left(struct page *page)
{
	size_t count = 0;

	fflush(page->out);
	for (size_t i = 0; i < page->size; i++)
		count += page->text[i] == '\n';
	return count < MOST_LINES ? MOST_LINES - count : 0;
}

static size_t at_most(size_t wanted, size_t limit)
{
	return wanted < limit ? wanted : limit;
}

static void begin_heading(const struct page *page, enum severity severity)
{
	fputs("fpcc: ", page->out);
	terminal_write_level(page->out, severity == SEVERITY_ERROR ? "error" : "warning",
			     page->report->is_coloured);
	escape_text(page->out, page->report->output);
}

static void write_note(const struct page *page, const char *note)
{
	fputs("  ", page->out);
	terminal_write_level(page->out, "note", page->report->is_coloured);
	escape_text(page->out, note);
	fputc('\n', page->out);
}

/* `ending` follows the numbers, on the same line. */
static void write_heading(const struct page *page, const struct ruling_list *rulings,
			  const char *ending)
{
	size_t total = 0;
	size_t violations = 0;

	for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
		total += page->report->assessment->counts[verdict];
	for (size_t i = 0; i < rulings->count; i++)
		violations += rulings->items[i]->finding->verdict == VERDICT_VIOLATION;
	begin_heading(page, rulings->items[0]->severity);
	if (violations)
		fprintf(page->out, ": %zu of %zu functions %s frame-pointer stacks", violations,
			total, violations == 1 ? "breaks" : "break");
	if (violations < rulings->count)
		fprintf(page->out, "%s %zu of %zu functions could not be verified",
			violations ? ", and" : ":", rulings->count - violations, total);
	fprintf(page->out, "%s\n", ending);
}

static char *name_origin(const struct origin *origin)
{
	if (origin && origin->description)
		return text_copy(origin->description);
	if (origin && origin->source)
		return text_copy(text_equal(origin->source, "-") ? "<stdin>" : origin->source);
	if (!origin || !origin->path)
		return text_copy("code that was generated during the link");

	/* Drivers name system libraries through a maze of "..". */
	const char *path =
		origin->real_path && origin->path[0] == '/' && strstr(origin->path, "/../")
			? origin->real_path
			: origin->path;
	return origin->member ? text_format("%s(%s)", path, origin->member) : text_copy(path);
}

/* The pieces that LTO or Go cut a program into mean nothing to its author. */
static bool is_same_origin(const struct origin *a, const struct origin *b)
{
	if (a == b || !a || !b || a->description != b->description)
		return a == b;
	return a->description || (!a->path && !a->source && !b->path && !b->source);
}

/* Returns how many of `groups`, which has room for `most`, it filled. */
static size_t find_groups(const struct ruling_list *rulings, struct group *groups, size_t most)
{
	size_t count = 0;
	size_t index = 0;

	for (size_t i = 0; i < rulings->count; i++) {
		const struct ruling *ruling = rulings->items[i];

		/* An object's functions mostly follow each other. */
		if (i != 0 && ruling->origin != rulings->items[i - 1]->origin)
			index = 0;
		while (index < count && !is_same_origin(groups[index].origin, ruling->origin))
			index++;
		if (index == most)
			continue;
		count += index == count;
		groups[index].origin = ruling->origin;
		if (groups[index].count < MOST_FUNCTIONS_PER_ORIGIN)
			groups[index].first[groups[index].count++] = ruling->finding;
	}
	return count;
}

/* Takes functions from the longest groups until all fit. Returns how many are left. */
static size_t shorten_groups(struct group *groups, size_t count, size_t room)
{
	size_t shown = 0;

	for (size_t i = 0; i < count; i++)
		shown += groups[i].count;
	for (; count + shown > room; shown--) {
		struct group *longest = groups;

		for (size_t i = 0; i < count; i++)
			longest = groups[i].count >= longest->count ? &groups[i] : longest;
		longest->count--;
	}
	return shown;
}

static void write_function(FILE *out, const char *name, const struct finding *finding,
			   struct source_lines *lines, enum arch arch)
{
	const struct source_line line = source_lines_find(lines, finding->at);
	AUTO_FREE char *shown =
		text_format("%.*s%s", LONGEST_NAME, name, strlen(name) > LONGEST_NAME ? "..." : "");

	fputs("    ", out);
	escape_text(out, shown);
	if (finding->at >= finding->address)
		fprintf(out, "+0x%" PRIx64, finding->at - finding->address);
	else
		fprintf(out, " at 0x%" PRIx64, finding->at);
	if (line.file) {
		fputs(" (", out);
		escape_text(out, path_base(line.file));
		fprintf(out, ":%d)", line.line);
	}
	fprintf(out, ": %s\n",
		finding->harm ? harm_text(finding->harm) : reason_text(finding->reason, arch));
}

static const char *where_the_rest_is(const struct page *page)
{
	return config_text(page->report->config, SETTING_LOG)[0] ? "the log lists them"
								 : "FPCC_LOG=FILE lists them";
}

static void write_list(const struct page *page, const struct ruling_list *rulings, size_t room)
{
	const struct image *image = &page->report->file->image;
	AUTO(source_lines_close) struct source_lines *lines = source_lines_open(image);
	AUTO(strlist_clear) struct strlist names = { 0 };
	struct group groups[MOST_LINES / 2] = { 0 };
	const size_t count = find_groups(rulings, groups, (room - 1) / 2);
	const size_t shown = shorten_groups(groups, count, room - 1);

	for (size_t i = 0; i < count; i++) {
		for (size_t j = 0; j < groups[i].count; j++) {
			const struct finding *finding = groups[i].first[j];

			strlist_take(&names, finding->name
						     ? text_copy(finding->name)
						     : text_format("0x%" PRIx64, finding->address));
		}
	}
	demangle_names(&names);
	for (size_t i = 0, next = 0; i < count; i++) {
		AUTO_FREE char *origin = name_origin(groups[i].origin);

		fputs("  in ", page->out);
		escape_text(page->out, origin);
		fputs(":\n", page->out);
		for (size_t j = 0; j < groups[i].count && next < names.count; j++)
			write_function(page->out, names.items[next++], groups[i].first[j], lines,
				       image->arch);
	}
	if (shown < rulings->count)
		fprintf(page->out, "  and %zu more; %s\n", rulings->count - shown,
			where_the_rest_is(page));
}

static void write_suggestion(const struct page *page, const char *way_out,
			     const struct strlist *suggestion)
{
	write_note(page, way_out);
	for (size_t i = 0; i < suggestion->count; i++)
		fprintf(page->out, "    %s\n", suggestion->items[i]);
}

/* The notes come first in the claim for room, then the exemption, then the list. */
static void write_in_full(struct page *page, const struct ruling_list *rulings)
{
	const struct link_report *report = page->report;
	AUTO_FREE char *way_out = advice_way_out(rulings, report->config);
	AUTO(strlist_clear) struct strlist notes = { 0 };
	AUTO(strlist_clear) struct strlist suggestion = { 0 };

	write_heading(page, rulings, "");
	table_advice_add(&notes, rulings, &report->file->image);
	advice_add_notes(&notes, rulings, report->config);

	/* Two more for the way out and for the note on fpcheck. */
	const size_t fixed = report->last_notes->count + 2 + SUGGESTION_OTHER_LINES + SHORTEST_LIST;
	const size_t spare = lines_left(page) > fixed ? lines_left(page) - fixed : 0;
	while (notes.count > spare)
		text_replace(&notes.items[--notes.count], NULL);

	const enum exempt_key key = suggestion_make(&suggestion, rulings, report->output,
						    at_most(spare - notes.count, MOST_PATTERNS));
	if (key == EXEMPT_OBJECT ||
	    (key == EXEMPT_SYMBOL && report->is_stripped &&
	     !(rulings->items[0]->origin && rulings->items[0]->origin->description)))
		strlist_add(&notes, "fpcheck needs --build-log to accept this exemption");
	if (key == EXEMPT_OUTPUT)
		strlist_add(&notes,
			    "this exemption covers the whole output, and code that is added later");

	const size_t others = 1 + suggestion.count + notes.count + report->last_notes->count;
	write_list(page, rulings,
		   lines_left(page) > others + SHORTEST_LIST ? lines_left(page) - others
							     : SHORTEST_LIST);
	write_suggestion(page, way_out, &suggestion);
	for (size_t i = 0; i < notes.count; i++)
		write_note(page, notes.items[i]);
}

static void write_wrong_code(struct page *page, const struct ruling_list *rulings)
{
	const struct link_report *report = page->report;
	AUTO(strlist_clear) struct strlist suggestion = { 0 };
	AUTO_FREE char *way_out = text_format(
		"correct the assembly, or exempt its source in %s and compile it again:",
		advice_exemption_file(report->config));

	begin_heading(page, SEVERITY_ERROR);
	fprintf(page->out, ": with frame pointers, the program %s be wrong\n",
		rulings->count ? "would" : "could");
	if (rulings->count)
		write_list(page, rulings, MOST_PATTERNS);
	else
		fputs("  its inline assembly declares a change of the frame register, and LTO "
		      "hides whether the compiler relies on that\n",
		      page->out);
	suggestion_make_for_sources(&suggestion, rulings, report->sources, MOST_PATTERNS);
	write_suggestion(page, way_out, &suggestion);
}

static void write_problems(const struct page *page, enum severity severity, bool is_alone)
{
	const struct link_report *report = page->report;
	bool is_unusable = false;
	bool is_wrong = false;

	for (size_t i = 0; i < report->problems->count; i++) {
		is_unusable |= !problem_has_site(report->problems->items[i].kind);
		is_wrong |= report->problems->items[i].kind == PROBLEM_SFRAME_WRONG;
	}
	begin_heading(page, severity);
	fprintf(page->out, ": sframe = yes, but %s\n",
		is_wrong && !is_unusable                    ? "its table has wrong rows"
		: is_unusable || severity == SEVERITY_ERROR ? "it has no usable SFrame table"
							    : "its table has gaps");
	findings_write_problems(page->out, report->problems, "  ",
				is_alone ? MOST_FUNCTIONS_PER_ORIGIN
					 : MOST_UNCOVERED_BESIDE_FRAMES);
}

/* The rulings that are reported, by the part of the report that they belong in. */
struct parts {
	struct ruling_list wrong_code, errors, warnings;
	struct ruling_list flagless; /* warnings that no build can cure */
	enum severity problems;
};

static void parts_clear(struct parts *parts)
{
	free(parts->wrong_code.items);
	free(parts->errors.items);
	free(parts->warnings.items);
	free(parts->flagless.items);
}

static void sort_into_parts(const struct assessment *assessment, struct parts *parts)
{
	for (size_t i = 0; i < assessment->rulings.count; i++) {
		const struct ruling *ruling = &assessment->rulings.items[i];

		if (ruling->problem && ruling->severity > parts->problems)
			parts->problems = ruling->severity;
		if (ruling->problem || ruling->severity == SEVERITY_IGNORE)
			continue;
		if (ruling->is_wrong_code)
			ARRAY_PUSH(&parts->wrong_code, ruling);
		else if (ruling->severity == SEVERITY_ERROR)
			ARRAY_PUSH(&parts->errors, ruling);
		else if (ruling->origin && origin_is_flagless(ruling->origin))
			ARRAY_PUSH(&parts->flagless, ruling);
		else
			ARRAY_PUSH(&parts->warnings, ruling);
	}
}

static void write_stacks(struct page *page, const struct parts *parts)
{
	const struct assessment *assessment = page->report->assessment;
	const struct ruling_list *worst = parts->errors.count ? &parts->errors : &parts->warnings;

	if (assessment->has_frameless_libc && assessment->severity != SEVERITY_ERROR) {
		begin_heading(page, SEVERITY_WARNING);
		fputs(": its static C library has no frames, so stacks break there; link "
		      "dynamically, build the library with fpcc, or set toolchain = ignore\n",
		      page->out);
	}
	if (assessment->severity_of_cause != SEVERITY_IGNORE) {
		begin_heading(page, assessment->severity_of_cause);
		fprintf(page->out, " was not verified: %s%s\n", assessment->cause,
			config_severity_is_auto(page->report->config, CLASS_UNVERIFIED)
				? "; unverified = ignore silences this"
				: "");
	}
	if (parts->problems != SEVERITY_IGNORE)
		write_problems(page, parts->problems, worst->count == 0);
	if (parts->flagless.count) {
		AUTO_FREE char *ending =
			text_format("; %s has no flag that keeps frames",
				    parts->flagless.items[0]->origin->compiler->name);

		write_heading(page, &parts->flagless, ending);
	}
	if (parts->errors.count && parts->warnings.count) {
		AUTO_FREE char *ending = text_format("; %s", where_the_rest_is(page));

		write_heading(page, &parts->warnings, ending);
	}
	if (worst->count)
		write_in_full(page, worst);
}

static void write_page(struct page *page)
{
	AUTO(parts_clear) struct parts parts = { 0 };

	sort_into_parts(page->report->assessment, &parts);
	if (page->report->assessment->has_wrong_code)
		write_wrong_code(page, &parts.wrong_code);
	else
		write_stacks(page, &parts);
	for (size_t i = 0; i < page->report->last_notes->count; i++)
		write_note(page, page->report->last_notes->items[i]);
}

void link_report_write(FILE *out, const struct link_report *report)
{
	struct page page = { .report = report };

	if (report->assessment->severity == SEVERITY_IGNORE)
		return;
	page.out = memory_checked(open_memstream(&page.text, &page.size));
	write_page(&page);
	fclose(page.out);
	fwrite(page.text, 1, page.size, out);
	free(page.text);
}
