/* What `run` and `mend` have in common: the options for outputs and gates, and acting on them. */
#pragma once

#include "output/output.h"
#include "output/replacement.h"
#include "summary/summary.h"

enum product {
	PRODUCT_REPORT,
	PRODUCT_FOLDED,
	PRODUCT_FLAME_GRAPH,
	PRODUCT_PPROF,
	PRODUCT_COUNT,
};

/* Starts zeroed, and is filled by OUTCOME_OPTIONS. */
struct outcome {
	double least_complete;
	double most_skipped;
	enum format format;
	bool shows_lines;
	bool shows_threads;
	bool folds_kernel_frames;
	const char *paths[PRODUCT_COUNT];

	/* Else only if a gate fails, since the package databases take long to read. */
	bool always_ranks;
	struct replacement files[PRODUCT_COUNT];
};

/* Rows of a table of options, for a request that has the member `outcome`. */
/* clang-format off */
#define OUTCOME_OPTIONS(request) \
	{ "min-complete", "PERCENT", "Exit with 1 if fewer stacks than this are complete.", \
	  STORED_IN(request, outcome.least_complete), .least = 0, .most = 100 }, \
	{ "max-skipped", "PERCENT", "Exit with 1 if more stacks than this skip a caller.", \
	  "It counts what a profiler that follows frame pointers would see, before any mending.", \
	  STORED_IN(request, outcome.most_skipped), .least = 0, .most = 100, .initial = "100" }, \
	{ "flamegraph", "FILE", "Draw the mended stacks as an SVG picture in FILE.", \
	  STORED_IN(request, outcome.paths[PRODUCT_FLAME_GRAPH]) }, \
	{ "pprof", "FILE", "Write the mended stacks to FILE as a pprof profile.", \
	  STORED_IN(request, outcome.paths[PRODUCT_PPROF]) }, \
	{ "folded", "FILE", "Write the mended stacks to FILE, for flame-graph tools.", \
	  STORED_IN(request, outcome.paths[PRODUCT_FOLDED]) }, \
	{ "threads", NULL, "Keep threads apart by name, in the picture and the folded stacks.", \
	  STORED_IN(request, outcome.shows_threads) }, \
	{ "kernel-frames", NULL, "Keep the kernel's own functions in the folded stacks too.", \
	  STORED_IN(request, outcome.folds_kernel_frames) }, \
	{ "lines", NULL, "Show the source line of each function in the report, from debug info.", \
	  STORED_IN(request, outcome.shows_lines) }, \
	{ "format", "FORMAT", "Choose the form of the report.", STORED_IN(request, outcome.format), \
	  .choices = TEXTS("text", "json"), .initial = "text" }, \
	{ "output", "FILE", "Write the report to FILE, not to stdout.", \
	  STORED_IN(request, outcome.paths[PRODUCT_REPORT]) }
/* clang-format on */

/* Before the samples, so that a bad path wastes no long run. Tells the profile what to keep. */
bool outcome_open(struct outcome *outcome, struct profile *profile, struct error *error);

/* Both need samples. */
bool outcome_write(struct outcome *outcome, const struct profile *profile,
		   const struct source *source, struct error *error);
enum exit_status outcome_judge(const struct outcome *outcome, const struct profile *profile);

void outcome_clear(struct outcome *outcome);
