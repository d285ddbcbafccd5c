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
	LEAST_PERCENT_FOR_ADVICE = 1,
};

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
	const struct modules *modules = &profile->tasks.modules;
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
	fprintf(out, "%6.1f%% ", profile_share(&summary->session->profile, samples));
}

static void write_functions(FILE *out, const struct summary *summary,
			    const struct blame_group *group, const struct strlist *labels)
{
	for (size_t i = 0; i < group->sites.count && i < MOST_FUNCTIONS_PER_GROUP; i++) {
		const struct site *site = group->sites.items[i].site;
		const struct source_line line =
			summary->shows_lines ? module_source_line(site) : (struct source_line){ 0 };

		if (!site->is_function && module_trouble(site->module))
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

static void write_breaks(FILE *out, const struct summary *summary, const struct culprits *culprits)
{
	const struct profile *profile = &summary->session->profile;
	const struct blame blame = culprits->breaks;

	for (size_t i = 0; i < blame.groups.count && i < MOST_FILES; i++) {
		const struct blame_group *group = &blame.groups.items[i];

		write_share(out, summary, group->samples);
		fputs("break in ", out);
		escape_text(out, module_path(group->module));
		if (module_trouble(group->module)) {
			fputs(", which could not be read: ", out);
			escape_text(out, module_trouble(group->module));
		}
		putc('\n', out);
		write_functions(out, summary, group, &culprits->labels);
	}
	if (blame.groups.count > MOST_FILES)
		fprintf(out, "        and some in %zu more files\n",
			blame.groups.count - MOST_FILES);
	if (profile->too_deep) {
		write_share(out, summary, profile->too_deep);
		fprintf(out, "are cut off at %zu frames; raise kernel.perf_event_max_stack\n",
			profile->deepest_stack);
	}
	if (profile->unmapped) {
		write_share(out, summary, profile->unmapped);
		fputs("were taken in no known mapping\n", out);
	}
}

static void write_skips(FILE *out, const struct summary *summary, const struct culprits *culprits)
{
	const struct profile *profile = &summary->session->profile;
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
	const struct profile *profile = &summary->session->profile;
	const struct {
		size_t samples;
		const char *text;
	} remarks[] = {
		{ profile->skipped - profile->unmended,
		  "were mended: each missing caller was put back" },
		{ profile->short_stacks, "could not be mended; raise --stack-bytes" },
		{ profile->unmended - profile->short_stacks,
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

static void write_left_out(FILE *out, const struct session *session)
{
	const double share = session_left_out_share(session);

	if (share > 0)
		fprintf(out, "%.1f%% of the CPU time is left out: the kernel %s%s\n", share,
			session->sampler.leaves_out_kernel ? "used it"
							   : "was starting or ending a process",
			session->sampler.is_kernel_forbidden
				? ", and to sample that takes CAP_PERFMON or "
				  "kernel.perf_event_paranoid=1"
				: "");
	if (session->profile.lost)
		fprintf(out, "The kernel dropped %zu records; lower --frequency or --stack-bytes\n",
			session->profile.lost);
}

static bool has_frameless_code(const struct blame_group *group)
{
	for (size_t i = 0; i < group->sites.count; i++) {
		if (group->sites.items[i].site->skips[SKIP_FRAMELESS])
			return true;
	}
	return false;
}

static void write_advice(FILE *out, const struct summary *summary, const struct culprits *culprits)
{
	const struct profile *profile = &summary->session->profile;
	const struct blame blame = culprits->breaks;
	AUTO(strlist_clear) struct strlist paths = { 0 };

	for (size_t i = 0; i < blame.groups.count; i++) {
		const struct blame_group *group = &blame.groups.items[i];

		if (profile_share(profile, group->samples) >= LEAST_PERCENT_FOR_ADVICE &&
		    has_frameless_code(group))
			strlist_add(&paths, module_path(group->module));
	}
	advice_for_libraries(out, summary->root, &paths);
}

void summary_write_text(FILE *out, const struct summary *summary)
{
	const struct session *session = summary->session;
	const struct profile *profile = &session->profile;
	AUTO(notes_clear) struct notes notes = notes_find(profile);
	AUTO(culprits_clear) struct culprits culprits = culprits_find(profile);

	fprintf(out,
		"%.1f%% of %zu stacks reach main or their thread's entry (%s, %" PRIu64 " Hz)\n",
		profile_share(profile, profile->complete), profile->samples,
		sampler_event_name(&session->sampler), session->sampler.frequency);
	write_breaks(out, summary, &culprits);
	write_skips(out, summary, &culprits);
	write_remarks(out, summary);
	write_left_out(out, session);
	notes_write_text(out, &notes);
	if (summary->needs_advice)
		write_advice(out, summary, &culprits);
}
