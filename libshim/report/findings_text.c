#include "report/findings.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/text.h"
#include "elf/source_lines.h"
#include "report/demangle.h"
#include "report/escape.h"

void findings_write_place(FILE *out, const struct image *image, const char *name, uint64_t start,
			  uint64_t at)
{
	const struct section *section = image_object_section_at(image, start);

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
	for (size_t i = 0; i < file->exempted.count; i++) {
		const struct exempted use = file->exempted.items[i];

		fprintf(out, "; %zu exempted as ", use.functions + use.problems);
		escape_text(out, use.name);
	}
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

void findings_write_problems(FILE *out, const struct problems *problems, const char *indent,
			     size_t most)
{
	AUTO(strlist_clear) struct strlist names = { 0 };
	size_t uncovered = 0;

	for (size_t i = 0; i < problems->count; i++) {
		const struct problem *problem = &problems->items[i];

		if (problem->is_accepted && most != SIZE_MAX)
			continue;
		if (problem->kind != PROBLEM_SFRAME_UNCOVERED) {
			fputs(indent, out);
			escape_text(out, problem->message);
			putc('\n', out);
		} else if (uncovered++ < most) {
			strlist_take(&names, problem->function
						     ? text_copy(problem->function)
						     : text_format("0x%" PRIx64, problem->address));
		}
	}
	demangle_names(&names);
	for (size_t i = 0; i < names.count; i++) {
		fputs(indent, out);
		escape_text(out, names.items[i]);
		fputs(": no SFrame entry\n", out);
	}
	if (uncovered > names.count)
		fprintf(out, "%s%s%zu %s no SFrame entry\n", indent, names.count ? "and " : "",
			uncovered - names.count, names.count ? "more with" : "functions have");
}

void findings_write_details(FILE *out, const struct checked_file *file, size_t most)
{
	const struct verification *verification = &file->verification;
	ARRAY_OF(const struct finding *) shown = { 0 };
	AUTO(strlist_clear) struct strlist names = { 0 };
	size_t left_out = 0;

	findings_write_problems(out, &file->problems, "  ", most);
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
