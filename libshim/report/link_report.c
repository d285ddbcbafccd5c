#include "report/link_report.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/path.h"
#include "base/text.h"
#include "elf/source_lines.h"
#include "policy/go_link.h"
#include "report/demangle.h"
#include "report/escape.h"

enum {
	MOST_ORIGINS = 10,
	MOST_FUNCTIONS_PER_ORIGIN = 8,
};

struct group {
	const struct origin *origin;
	const struct finding *shown[MOST_FUNCTIONS_PER_ORIGIN];
	size_t count;
};

struct summary {
	struct group groups[MOST_ORIGINS];
	size_t group_count;
	size_t elsewhere; /* functions of further origins */
	size_t violations;
	size_t unknowns;
};

static const char *severity_word(enum severity severity)
{
	return severity == SEVERITY_ERROR ? "error" : "warning";
}

/* The pieces that LTO cut a program into mean nothing to its author. */
static bool is_same_origin(const struct origin *a, const struct origin *b)
{
	return a == b || (a && b && !a->path && !a->source && !b->path && !b->source &&
			  a->description == b->description);
}

static void summarise(struct summary *summary, const struct offence *offence)
{
	size_t index = 0;

	while (index < summary->group_count &&
	       !is_same_origin(summary->groups[index].origin, offence->origin))
		index++;
	summary->violations += offence->finding->verdict == VERDICT_VIOLATION;
	summary->unknowns += offence->finding->verdict == VERDICT_UNKNOWN;
	if (index == MOST_ORIGINS) {
		summary->elsewhere++;
		return;
	}

	struct group *group = &summary->groups[index];
	summary->group_count += index == summary->group_count;
	group->origin = offence->origin;
	if (group->count < MOST_FUNCTIONS_PER_ORIGIN)
		group->shown[group->count] = offence->finding;
	group->count++;
}

static size_t shown_count(const struct group *group)
{
	return group->count < MOST_FUNCTIONS_PER_ORIGIN ? group->count : MOST_FUNCTIONS_PER_ORIGIN;
}

static void write_heading(FILE *out, const char *output, enum severity severity,
			  const struct summary *summary, const struct verification *verification)
{
	size_t total = 0;

	for (size_t i = 0; i < VERDICT_COUNT; i++)
		total += verification->counts[i];
	fprintf(out, "fpcc: %s: ", severity_word(severity));
	escape_text(out, output);
	if (summary->violations)
		fprintf(out, ": %zu of %zu functions %s frame-pointer stacks", summary->violations,
			total, summary->violations == 1 ? "breaks" : "break");
	if (summary->unknowns)
		fprintf(out, "%s %zu of %zu functions could not be verified",
			summary->violations ? ", and" : ":", summary->unknowns, total);
	fputc('\n', out);
}

static void write_origin(FILE *out, const struct origin *origin)
{
	fputs("  in ", out);
	if (origin && origin->description) {
		fputs(origin->description, out);
	} else if (origin && go_is_temporary(origin)) {
		fputs(origin->class == CLASS_COMPILED ? "the program's C code"
						      : "the program's assembly",
		      out);
	} else if (origin && origin->path) {
		/* Drivers name system libraries through a maze of "..". */
		AUTO_FREE char *tidy = origin->path[0] == '/' && strstr(origin->path, "/../")
					       ? path_resolve(origin->path)
					       : text_copy(origin->path);
		escape_text(out, tidy);
	} else if (origin && origin->source) {
		escape_text(out, text_equal(origin->source, "-") ? "<stdin>" : origin->source);
	} else {
		fputs("code that was generated during the link", out);
	}
	if (origin && origin->member) {
		fputc('(', out);
		escape_text(out, origin->member);
		fputc(')', out);
	}
	fputs(":\n", out);
}

static void write_function(FILE *out, const char *name, const struct finding *finding,
			   struct source_lines *lines, enum arch arch)
{
	const struct source_line line = source_lines_find(lines, finding->at);

	fputs("    ", out);
	escape_text(out, name);
	if (finding->at >= finding->address)
		fprintf(out, "+0x%" PRIx64, finding->at - finding->address);
	else
		fprintf(out, " at 0x%" PRIx64, finding->at);
	if (line.file) {
		fputs(" (", out);
		escape_text(out, path_base(line.file));
		fprintf(out, ":%d)", line.line);
	}
	fprintf(out, ": %s\n", reason_text(finding->reason, arch));
}

static void write_groups(FILE *out, const struct summary *summary, const struct image *image)
{
	AUTO(source_lines_close) struct source_lines *lines = source_lines_open(image);
	AUTO(strlist_clear) struct strlist names = { 0 };

	for (size_t i = 0; i < summary->group_count; i++) {
		for (size_t j = 0; j < shown_count(&summary->groups[i]); j++) {
			const struct finding *finding = summary->groups[i].shown[j];

			strlist_take(&names, finding->name
						     ? text_copy(finding->name)
						     : text_format("0x%" PRIx64, finding->address));
		}
	}
	demangle_names(&names);
	for (size_t i = 0, next = 0; i < summary->group_count; i++) {
		const struct group *group = &summary->groups[i];

		write_origin(out, group->origin);
		for (size_t j = 0; j < shown_count(group) && next < names.count; j++)
			write_function(out, names.items[next++], group->shown[j], lines,
				       image->arch);
		if (group->count > shown_count(group))
			fprintf(out, "    and %zu more\n", group->count - shown_count(group));
	}
	if (summary->elsewhere)
		fprintf(out, "  and %zu more in other inputs\n", summary->elsewhere);
}

static void write_severity(FILE *out, const char *output, const struct link_result *result,
			   enum severity severity, const struct config *config)
{
	struct summary summary = { 0 };

	for (size_t i = 0; i < result->offences.count; i++) {
		if (result->offences.items[i].severity == severity)
			summarise(&summary, &result->offences.items[i]);
	}
	if (summary.group_count == 0)
		return;
	write_heading(out, output, severity, &summary, &result->verification);
	write_groups(out, &summary, &result->image);
	link_report_write_advice(out, output, result, severity, config);
}

void link_report_write(FILE *out, const char *output, const struct link_result *result,
		       const struct config *config)
{
	if (result->not_verified && result->severity != SEVERITY_IGNORE) {
		fprintf(out, "fpcc: %s: ", severity_word(result->severity));
		escape_text(out, output);
		fprintf(out, " was not verified: %s\n", result->not_verified);
	}
	write_severity(out, output, result, SEVERITY_WARNING, config);
	write_severity(out, output, result, SEVERITY_ERROR, config);
}
