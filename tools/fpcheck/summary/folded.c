#include "summary/summary.h"

#include <stdlib.h>

#include "base/text.h"
#include "report/escape.h"
#include "summary/labels.h"

/* A semicolon would part the frame in two. */
static void write_frame(FILE *out, const char *label)
{
	AUTO_FREE char *frame = text_copy(label);

	for (char *at = frame; (at = strchr(at, ';'));)
		*at = ':';
	escape_text(out, frame);
}

void summary_write_folded(FILE *out, const struct summary *summary)
{
	const struct stacks *stacks = &summary->session->profile.mended;

	for (size_t i = 0; i < stacks->all.count; i++) {
		const struct levels levels =
			labels_of_stack(stacks->all.items[i], &summary->labels);

		for (size_t depth = 0; depth < levels.count; depth++) {
			fputs(depth ? ";" : "", out);
			write_frame(out, levels.items[depth].label);
		}
		fprintf(out, " %zu\n", stacks->all.items[i]->samples);
		free(levels.items);
	}
}
