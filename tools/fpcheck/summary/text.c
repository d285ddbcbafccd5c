#include "summary/summary.h"

#include <inttypes.h>

#include "packages/advice.h"
#include "report/escape.h"
#include "summary/blame.h"
#include "summary/labels.h"
#include "summary/notes.h"

enum {
	MOST_FILES = 10,
	MOST_FUNCTIONS_PER_GROUP = 5,
};

#define LEAST_PERCENT_FOR_ADVICE 1.0

static const char *const cause_texts[SKIP_CAUSE_COUNT] = {
	[SKIP_LEAF] = "in a leaf function that has no frame",
	[SKIP_PROLOGUE] = "before a function's prologue is done, or in its epilogue",
	[SKIP_PLT] = "in a PLT stub",
	[SKIP_FRAMELESS] = "in or below code that was built without frame pointers",
};

/* Where stacks break, and where they skip a caller. */
struct culprits {
	struct blame breaks;
	struct blame skips;
	struct strlist labels;
};

static void mark_shown(const struct blame *blame, bool *is_shown)
{
	for (size_t i = 0; i < blame->groups.count; i++) {
		const struct blame_group *group = &blame->groups.items[i];

		for (size_t j = 0; j < group->sites.count && j < MOST_FUNCTIONS_PER_GROUP; j++)
			is_shown[group->sites.items[j].site->number] = true;
	}
}

static struct culprits culprits_find(const struct profile *profile)
{
	const struct modules *modules = profile_modules(profile);
	AUTO_FREE bool *is_shown = memory_new(modules->sites.count, sizeof(*is_shown));
	struct culprits culprits = { .breaks = blame_breaks_by_module(profile),
				     .skips = blame_skips_by_cause(profile) };

	mark_shown(&culprits.breaks, is_shown);
	mark_shown(&culprits.skips, is_shown);
	culprits.labels = labels_of_sites(modules, is_shown);
	return culprits;
}

static void culprits_clear(struct culprits *culprits)
{
	blame_clear(&culprits->breaks);
	blame_clear(&culprits->skips);
	strlist_clear(&culprits->labels);
}

static void write_share(FILE *out, const struct summary *summary, size_t samples)
{
	fprintf(out, "%6.1f%% ", profile_share(summary->profile, samples));
}

static void write_functions(FILE *out, const struct summary *summary,
			    const struct blame_group *group, const struct strlist *labels)
{
	for (size_t i = 0; i < group->sites.count && i < MOST_FUNCTIONS_PER_GROUP; i++) {
		const struct site *site = group->sites.items[i].site;
		const struct source_line line = summary->shows_lines
							? module_source_line(site, site->address)
							: (struct source_line){ 0 };

		if (!site->is_function && site->module->trouble.message)
			continue;
		fputs("      ", out);
		write_share(out, summary, group->sites.items[i].samples);
		escape_text(out, labels->items[site->number]);
		if (line.file) {
			fputs(" at ", out);
			escape_text(out, line.file);
			fprintf(out, ":%d", line.line);
		}
		putc('\n', out);
	}
}

/* Containers have different files at one path. */
static void end_line_with_root(FILE *out, const struct root *root)
{
	if (root && root->pid)
		fprintf(out, ", in the root of process %" PRIu32, root->pid);
	putc('\n', out);
}

static void write_breaks(FILE *out, const struct summary *summary, const struct culprits *culprits)
{
	const struct profile *profile = summary->profile;
	const struct blame blame = culprits->breaks;

	for (size_t i = 0; i < blame.groups.count && i < MOST_FILES; i++) {
		const struct blame_group *group = &blame.groups.items[i];

		write_share(out, summary, group->samples);
		fputs("break in ", out);
		escape_text(out, group->module->path);
		end_line_with_root(out, group->module->root);
		write_functions(out, summary, group, &culprits->labels);
	}
	if (blame.groups.count > MOST_FILES)
		fprintf(out, "        and some in %zu more files\n",
			blame.groups.count - MOST_FILES);
	if (profile->too_deep) {
		write_share(out, summary, profile->too_deep);
		fprintf(out, "are cut off at %zu frames%s\n", profile->deepest_stack,
			summary->source->for_deeper_walks);
	}
	if (profile->unmapped) {
		write_share(out, summary, profile->unmapped);
		fputs("were taken in no known mapping\n", out);
	}
}

static void write_skips(FILE *out, const struct summary *summary, const struct culprits *culprits)
{
	const struct profile *profile = summary->profile;
	const struct blame blame = culprits->skips;

	fprintf(out, "%.1f%% skip a caller\n", profile_share(profile, profile->skipped));
	for (size_t i = 0; i < blame.groups.count; i++) {
		write_share(out, summary, blame.groups.items[i].samples);
		fprintf(out, "%s\n", cause_texts[blame.groups.items[i].cause]);
		write_functions(out, summary, &blame.groups.items[i], &culprits->labels);
	}
}

/* A line for each count that is not zero. */
static void write_remarks(FILE *out, const struct summary *summary)
{
	const struct profile *profile = summary->profile;
	const struct {
		size_t samples;
		const char *text;
	} remarks[] = {
		{ profile->gaps[GAP_NONE], "were mended: each missing caller was put back" },
		{ profile->gaps[GAP_MARKED],
		  "have a frame " UNNAMED_CALLER ", since the code allows more than one" },
		{ profile->gaps[GAP_SHORT_STACK], summary->source->of_short_stacks },
		{ profile->gaps[GAP_NO_LAYOUT],
		  "could not be mended, since nothing says where a return address is" },
		{ profile->unchecked,
		  "may skip a caller too: they are in code that cannot be analysed" },
		{ profile->in_kernel, "were taken in the kernel, and count by their user stack" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(remarks); i++) {
		if (remarks[i].samples)
			fprintf(out, "%.1f%% %s\n", profile_share(profile, remarks[i].samples),
				remarks[i].text);
	}
}

static void write_unread(FILE *out, const struct summary *summary)
{
	const struct modules *modules = profile_modules(summary->profile);
	size_t count = 0;

	for (size_t i = 0; i < modules->all.count; i++) {
		const struct module *module = modules->all.items[i];

		if (!module->unread_samples || count++ >= MOST_FILES)
			continue;
		fprintf(out, "%.1f%% pass through ",
			profile_share(summary->profile, module->unread_samples));
		escape_text(out, module->path);
		fputs(", which could not be read: ", out);
		escape_text(out, module->trouble.message);
		putc('\n', out);
	}
	if (count > MOST_FILES)
		fprintf(out, "%zu more files could not be read\n", count - MOST_FILES);
}

static void write_left_out(FILE *out, const struct summary *summary)
{
	const struct source *source = summary->source;

	if (source->left_out_share > 0)
		fprintf(out, "%.1f%% of the CPU time is left out: %s\n", source->left_out_share,
			source->left_out_cause);
	if (summary->profile->lost)
		fprintf(out, "The kernel dropped %zu records; %s\n", summary->profile->lost,
			source->for_fewer_losses);
	if (source->remark)
		fprintf(out, "%s\n", source->remark);
}

static void write_rank(FILE *out, const struct rank *rank)
{
	if (rank->package) {
		fputs("package ", out);
		escape_text(out, rank->package);
		fputs(": ", out);
	}
	for (size_t i = 0; i < rank->modules.count; i++) {
		fputs(i ? ", " : "", out);
		escape_text(out, rank->modules.items[i]->path);
	}
	end_line_with_root(out, rank->root);
}

static void write_rebuilds(FILE *out, const struct summary *summary)
{
	const struct rebuilds *rebuilds = summary->rebuilds;
	AUTO(strlist_clear) struct strlist packages = { 0 };
	size_t whole = summary->profile->complete;

	if (rebuilds->ranks.count)
		fputs("\nRebuild with frames, in this order:\n breaks  brings  then whole, at "
		      "most\n",
		      out);
	for (size_t i = 0; i < rebuilds->ranks.count && i < MOST_FILES; i++) {
		const struct rank *rank = rebuilds->ranks.items[i];

		write_share(out, summary, rank->breaks);
		write_share(out, summary, rank->brings);
		write_share(out, summary, whole += rank->brings);
		write_rank(out, rank);
		if (rank->package && !strlist_contains(&packages, rank->package) &&
		    profile_share(summary->profile, rank->breaks) >= LEAST_PERCENT_FOR_ADVICE)
			strlist_add(&packages, rank->package);
	}
	if (summary->needs_advice)
		advice_for_packages(out, &packages);
}

void summary_write_text(FILE *out, const struct summary *summary)
{
	const struct profile *profile = summary->profile;
	AUTO(notes_clear) struct notes notes = notes_find(profile);
	AUTO(culprits_clear) struct culprits culprits = culprits_find(profile);

	fprintf(out, "%.1f%% of %zu stacks reach main or their thread's entry (",
		profile_share(profile, profile->complete), profile->samples);
	escape_text(out, summary->source->event);
	if (summary->source->frequency)
		fprintf(out, ", %" PRIu64 " Hz", summary->source->frequency);
	fputs(")\n", out);
	write_breaks(out, summary, &culprits);
	write_skips(out, summary, &culprits);
	write_remarks(out, summary);
	write_unread(out, summary);
	write_left_out(out, summary);
	notes_write_text(out, &notes);
	if (summary->rebuilds)
		write_rebuilds(out, summary);
}
