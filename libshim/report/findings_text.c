#include "report/findings.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/text.h"
#include "report/demangle.h"
#include "report/escape.h"
#include "unwind/proof/wording.h"

static void write_place(FILE *out, const struct section *section, const char *name, uint64_t start,
			uint64_t at)
{
	if (name && name[0]) {
		escape_text(out, name);
	} else if (section) {
		escape_text(out, section->name);
		start = section->address;
	} else {
		fprintf(out, "0x%" PRIx64, start);
	}
	if (at != start)
		fprintf(out, "+0x%" PRIx64, at - start);
}

void findings_write_place(FILE *out, const struct image *image, const char *name, uint64_t start,
			  uint64_t at)
{
	write_place(out, image_object_section_at(image, start), name, start, at);
}

void findings_write_source_line(FILE *out, struct source_lines *lines, uint64_t address,
				struct source_line *shown)
{
	const struct source_line source = source_lines_find(lines, address);

	if (source.file && (source.file != shown->file || source.line != shown->line)) {
		escape_text(out, source.file);
		fprintf(out, ":%d\n", source.line);
		*shown = source;
	}
}

/* A line about a function. */
struct sited {
	const struct problem_site *site;
	const char *heading;
	const char *text;
};

static void write_sited(FILE *out, const struct sited *lines, size_t count, const char *indent)
{
	AUTO(strlist_clear) struct strlist names = { 0 };

	for (size_t i = 0; i < count; i++)
		strlist_add(&names, lines[i].site->function ? lines[i].site->function : "");
	demangle_names(&names);
	for (size_t i = 0; i < count; i++) {
		const struct problem_site *site = lines[i].site;
		const struct section section = { .address = site->base, .name = site->section };

		fputs(indent, out);
		write_place(out, site->section ? &section : NULL, names.items[i], site->address,
			    site->at);
		fprintf(out, ": %s%s", lines[i].heading,
			lines[i].heading[0] && lines[i].text[0] ? ": " : "");
		escape_text(out, lines[i].text);
		putc('\n', out);
	}
}

static void write_summary(FILE *out, const struct checked_file *file)
{
	const size_t *counts = file->verification.counts;
	const char *separator = ": ";

	escape_text(out, file->path);
	fprintf(out, ": %s", status_name(file->status));
	if (file->cause) {
		fputs(": ", out);
		escape_text(out, file->cause);
	}
	for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
		if (counts[verdict] == 0)
			continue;
		fprintf(out, "%s%zu %s%s", separator, counts[verdict], verdict_name(verdict),
			verdict == VERDICT_VIOLATION && counts[verdict] > 1 ? "s" : "");
		separator = ", ";
	}
	for (enum standing standing = 0; standing < STANDING_COUNT; standing++) {
		if (file->unwind.counts[standing] == 0)
			continue;
		fprintf(out, "%s%zu %s", separator, file->unwind.counts[standing],
			standing_name(standing));
		separator = ", ";
	}
	for (size_t i = 0; i < file->exempted.count; i++) {
		const struct exempted use = file->exempted.items[i];

		fprintf(out, "; %zu exempted as ", use.functions + use.problems);
		escape_text(out, use.name);
	}
	if (file->sframe.undecided_entries)
		fprintf(out, "; %zu undecided in the SFrame table", file->sframe.undecided_entries);
	if (file->accepted_by_link)
		fprintf(out, "; %zu of the exempt break stacks, but their link accepted them",
			file->accepted_by_link);
	if (file->baseline_count)
		fprintf(out, "; %zu in the baseline", file->baseline_count);
	putc('\n', out);
}

static void write_finding(FILE *out, const struct image *image, const struct finding *finding,
			  const char *name, struct source_lines *lines)
{
	const struct source_line source = source_lines_find(lines, finding->at);

	fputs("  ", out);
	findings_write_place(out, image, name, finding->address, finding->at);
	if (source.file) {
		fputs(" (", out);
		escape_text(out, source.file);
		fprintf(out, ":%d)", source.line);
	}
	if (finding->verdict != VERDICT_VIOLATION)
		fprintf(out, ": %s", verdict_name(finding->verdict));
	if (finding->reason != REASON_NONE)
		fprintf(out, ": %s", reason_text(finding->reason, image->arch));
	putc('\n', out);
}

static void write_problems_of_kind(FILE *out, const struct problems *problems,
				   enum problem_kind kind, const char *indent, size_t most)
{
	static const struct {
		const char *heading;
		const char *what;
	} words[PROBLEM_KIND_COUNT] = {
		[PROBLEM_SFRAME_UNCOVERED] = { "", "no SFrame entry" },
		[PROBLEM_SFRAME_WRONG] = { "wrong SFrame row", "a wrong SFrame row" },
		[PROBLEM_UNWIND_WRONG] = { "wrong", "a wrong row" },
		[PROBLEM_UNWIND_MISSING] = { "missing", "no unwind entry" },
	};
	ARRAY_OF(struct sited) lines = { 0 };
	size_t count = 0;

	for (size_t i = 0; i < problems->count; i++) {
		const struct problem *problem = &problems->items[i];

		if (problem->kind != kind || (problem->is_accepted && most != SIZE_MAX))
			continue;
		if (!problem_has_site(kind)) {
			fputs(indent, out);
			escape_text(out, problem->message);
			putc('\n', out);
		} else if (count++ < most) {
			ARRAY_PUSH(&lines, (struct sited){ &problem->site, words[kind].heading,
							   problem->message });
		}
	}
	write_sited(out, lines.items, lines.count, indent);
	if (count > lines.count)
		fprintf(out, "%s%s%zu %s %s\n", indent, lines.count ? "and " : "",
			count - lines.count, lines.count ? "more with" : "functions have",
			words[kind].what);
	free(lines.items);
}

void findings_write_problems(FILE *out, const struct problems *problems, const char *indent,
			     size_t most)
{
	for (enum problem_kind kind = 0; kind < PROBLEM_KIND_COUNT; kind++)
		write_problems_of_kind(out, problems, kind, indent, most);
}

static void write_remarks(FILE *out, const struct unwind_summary *unwind, size_t most)
{
	const size_t count = unwind->remarks.count < most ? unwind->remarks.count : most;
	AUTO_FREE struct sited *lines = memory_new(count, sizeof(*lines));

	for (size_t i = 0; i < count; i++) {
		const struct remark *remark = &unwind->remarks.items[i];

		lines[i] = (struct sited){ &remark->site, standing_name(remark->standing),
					   doubt_text(remark->doubt) };
	}
	write_sited(out, lines, count, "  ");
	if (count < unwind->remarks.count)
		fprintf(out, "  and %zu more undecided; --all lists every function\n",
			unwind->remarks.count - count);
}

void findings_write_details(FILE *out, const struct checked_file *file, size_t most)
{
	const struct verification *verification = &file->verification;
	ARRAY_OF(const struct finding *) shown = { 0 };
	AUTO(strlist_clear) struct strlist names = { 0 };
	size_t left_out = 0;

	findings_write_problems(out, &file->problems, "  ", most);
	write_remarks(out, &file->unwind, most);
	/* Violations first, so that a short list still shows why the file fails. */
	for (unsigned pass = 0; pass < 2; pass++) {
		for (size_t i = 0; i < verification->findings.count; i++) {
			const struct finding *finding = &verification->findings.items[i];

			if ((finding->verdict == VERDICT_VIOLATION) != (pass == 0) ||
			    (finding_in_baseline(file, i) && most != SIZE_MAX))
				continue;
			if (shown.count == most) {
				left_out++;
				continue;
			}
			ARRAY_PUSH(&shown, finding);
			strlist_add(&names, finding->name ? finding->name : "");
		}
	}
	demangle_names(&names);

	AUTO(source_lines_close) struct source_lines *lines = source_lines_open(file->image);
	for (size_t i = 0; i < shown.count; i++)
		write_finding(out, file->image, shown.items[i], names.items[i], lines);
	if (left_out)
		fprintf(out, "  and %zu more; --all lists every function\n", left_out);
	free(shown.items);
}

void findings_write_text(FILE *out, const struct checked_file *file, size_t most)
{
	write_summary(out, file);
	findings_write_details(out, file, most);
}
