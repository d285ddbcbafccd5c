#include "summary/outcome.h"

#include "summary/labels.h"

static bool has_too_few_complete(const struct outcome *outcome, const struct profile *profile)
{
	return profile_share(profile, profile->complete) < outcome->least_complete;
}

static bool has_too_many_skipped(const struct outcome *outcome, const struct profile *profile)
{
	return profile_share(profile, profile->skipped) > outcome->most_skipped;
}

bool outcome_open(struct outcome *outcome, struct profile *profile, struct error *error)
{
	const char *const *paths = outcome->paths;

	profile->keeps_stacks =
		paths[PRODUCT_FOLDED] || paths[PRODUCT_FLAME_GRAPH] || paths[PRODUCT_PPROF];
	profile->keeps_kernel_frames = paths[PRODUCT_FLAME_GRAPH] || paths[PRODUCT_PPROF] ||
				       (paths[PRODUCT_FOLDED] && outcome->folds_kernel_frames);
	profile->mended.keeps_addresses = paths[PRODUCT_PPROF] != NULL;
	for (enum product product = 0; product < PRODUCT_COUNT; product++) {
		if (paths[product] &&
		    !replacement_open(&outcome->files[product], paths[product], error))
			return false;
	}
	return true;
}

bool outcome_write(struct outcome *outcome, const struct profile *profile,
		   const struct source *source, struct error *error)
{
	void (*const writers[PRODUCT_COUNT])(FILE *, const struct summary *) = {
		outcome->format == FORMAT_JSON ? summary_write_json : summary_write_text,
		summary_write_folded,
		summary_write_flame_graph,
		summary_write_pprof,
	};
	const bool fails =
		has_too_few_complete(outcome, profile) || has_too_many_skipped(outcome, profile);
	const bool ranks = fails || outcome->always_ranks;
	AUTO(rebuilds_clear)
	struct rebuilds rebuilds = ranks ? rebuilds_rank(profile) : (struct rebuilds){ 0 };
	AUTO(strlist_clear)
	struct strlist labels = profile->keeps_stacks
					? labels_of_sites(profile_modules(profile), NULL)
					: (struct strlist){ 0 };
	const struct summary summary = { .profile = profile,
					 .source = source,
					 .labels = labels,
					 .rebuilds = ranks ? &rebuilds : NULL,
					 .shows_lines = outcome->shows_lines,
					 .shows_threads = outcome->shows_threads,
					 .folds_kernel_frames = outcome->folds_kernel_frames,
					 .needs_advice = fails };
	bool are_written = true;

	if (!outcome->paths[PRODUCT_REPORT])
		writers[PRODUCT_REPORT](stdout, &summary);
	/* The others may go to the same place, as /dev/stdout. */
	fflush(stdout);
	for (enum product product = 0; product < PRODUCT_COUNT; product++) {
		if (!outcome->paths[product])
			continue;
		writers[product](outcome->files[product].stream, &summary);
		are_written &= replacement_commit(&outcome->files[product], error);
	}
	return are_written;
}

enum exit_status outcome_judge(const struct outcome *outcome, const struct profile *profile)
{
	const bool too_few = has_too_few_complete(outcome, profile);
	const bool too_many = has_too_many_skipped(outcome, profile);

	if (too_few)
		fprintf(stderr, "fpcheck: fewer than %g%% of the stacks are complete\n",
			outcome->least_complete);
	if (too_many)
		fprintf(stderr, "fpcheck: more than %g%% of the stacks skip a caller\n",
			outcome->most_skipped);
	return too_few || too_many ? EXIT_VIOLATIONS : EXIT_CLEAN;
}

void outcome_clear(struct outcome *outcome)
{
	for (enum product product = 0; product < PRODUCT_COUNT; product++)
		replacement_discard(&outcome->files[product]);
}
