#include "report/findings.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/strlist.h"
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

void findings_write_text(FILE *out, const struct checked_file *file, size_t most)
{
	const struct verification *verification = &file->verification;
	ARRAY_OF(const struct finding *) shown = { 0 };
	AUTO(strlist_clear) struct strlist names = { 0 };

	write_summary(out, file);
	/* Violations first, so that a short list still shows why the file fails. */
	for (unsigned pass = 0; pass < 2; pass++) {
		for (size_t i = 0; i < verification->findings.count && shown.count < most; i++) {
			const struct finding *finding = &verification->findings.items[i];

			if ((finding->verdict == VERDICT_VIOLATION) != (pass == 0))
				continue;
			ARRAY_PUSH(&shown, finding);
			strlist_add(&names, finding->name ? finding->name : "");
		}
	}
	demangle_names(&names);

	AUTO(source_lines_close) struct source_lines *lines = source_lines_open(file->image);
	for (size_t i = 0; i < shown.count; i++)
		write_finding(out, file->image, shown.items[i], names.items[i], lines);
	if (shown.count < verification->findings.count)
		fprintf(out, "  and %zu more; --all lists every function\n",
			verification->findings.count - shown.count);
	free(shown.items);
}
