/* The forms in which a finished profile is written. It must have samples. */
#pragma once

#include <stdio.h>

#include "base/strlist.h"
#include "stacks/profile.h"
#include "summary/rebuilds.h"

/* How the samples were taken. */
struct source {
	const char *event;
	uint64_t frequency;           /* 0 if it is not known, as for the next two */
	int64_t started_at, duration; /* in nanoseconds */
	bool is_clock;                /* the periods are nanoseconds */
	bool is_user_only;
	double left_out_share; /* the percentage of the CPU time that is in no stack */
	const char *left_out_cause;
	const char *of_short_stacks;     /* what is said of samples with too little of the stack */
	const char *for_deeper_walks;    /* what would help, if walks were cut off */
	const char *for_fewer_losses;    /* if records were lost */
	const char *remark;              /* a line for the report, or NULL */
	const struct original *original; /* if they are from a pprof profile */
};

struct summary {
	const struct profile *profile;
	const struct source *source;
	struct strlist labels;           /* of every site, if stacks are written; see labels.h */
	const struct rebuilds *rebuilds; /* or NULL */
	bool shows_lines;
	bool shows_threads;
	bool folds_kernel_frames;
	bool needs_advice;
};

void summary_write_text(FILE *out, const struct summary *summary);
void summary_write_json(FILE *out, const struct summary *summary);

/* These three hold the mended stacks. */
void summary_write_folded(FILE *out, const struct summary *summary);
void summary_write_flame_graph(FILE *out, const struct summary *summary);
void summary_write_pprof(FILE *out, const struct summary *summary);
