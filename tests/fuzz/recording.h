/* What the readers of recordings do with a profile once they have filled it. */
#pragma once

#include <linux/perf_event.h>
#include <stdlib.h>

#include "summary/labels.h"
#include "summary/summary.h"

static inline struct profile recording_profile(struct binaries *binaries, size_t input_size)
{
	return (struct profile){ .deepest_stack = PERF_MAX_STACK_DEPTH,
				 .keeps_stacks = true,
				 .keeps_kernel_frames = true,
				 .mended.keeps_addresses = input_size % 16 < 8,
				 .tasks.points.modules.binaries = binaries,
				 .mender.infers = true };
}

/* Each sample is counted once in the report, and once among the stacks. */
static inline void recording_check_counts(const struct profile *profile)
{
	size_t judged = profile->complete + profile->too_deep + profile->unmapped;
	size_t kept = 0;

	for (size_t i = 0; i < profile_modules(profile)->sites.count; i++)
		judged += profile_modules(profile)->sites.items[i]->breaks;
	for (size_t i = 0; i < profile->mended.all.count; i++)
		kept += profile->mended.all.items[i]->samples;
	if (judged != profile->samples || kept != profile->samples)
		abort();
}

static inline void recording_finish(struct profile *profile, const struct original *original)
{
	static void (*const writers[])(FILE *, const struct summary *) = {
		summary_write_text,        summary_write_json,  summary_write_folded,
		summary_write_flame_graph, summary_write_pprof,
	};

	profile_finish(profile);
	recording_check_counts(profile);

	AUTO(strlist_clear) struct strlist labels = labels_of_sites(profile_modules(profile), NULL);
	const struct source source = { .event = "",
				       .of_short_stacks = "",
				       .left_out_cause = "",
				       .for_deeper_walks = "",
				       .for_fewer_losses = "",
				       .original = original };
	FILE *out = memory_checked(fopen("/dev/null", "we"));

	for (size_t i = 0; profile->samples && i < ARRAY_SIZE(writers); i++)
		writers[i](out, &(struct summary){ profile, &source, labels, .shows_lines = true });
	fclose(out);
}
