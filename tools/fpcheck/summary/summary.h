/* The forms in which a finished session is written. It must have samples. */
#pragma once

#include <stdio.h>

#include "base/strlist.h"
#include "run/session.h"

struct summary {
	const struct session *session;
	struct strlist labels; /* of every site, if stacks are written; see labels.h */
	const char *root;      /* the directory that the sampled program sees as / */
	bool shows_lines;
	bool needs_advice; /* reading the package database costs more than all the sampling */
};

void summary_write_text(FILE *out, const struct summary *summary);
void summary_write_json(FILE *out, const struct summary *summary);

/* These two hold the mended stacks. */
void summary_write_folded(FILE *out, const struct summary *summary);
void summary_write_flame_graph(FILE *out, const struct summary *summary);
