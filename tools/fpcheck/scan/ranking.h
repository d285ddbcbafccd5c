/* An audit's rows after the baseline, worst first. */
#pragma once

#include "output/output.h"
#include "scan/audit.h"

struct ranked_row {
	const struct row *row;
	enum status status;
	size_t counts[VERDICT_COUNT]; /* over all members of a static archive, as are the next two
				       */
	size_t standings[STANDING_COUNT];
	size_t failures; /* violations and problems that the baseline does not accept */
	size_t baseline_count;
	size_t accepted_by_link;
	size_t exempted;
};

typedef void file_visitor(struct output *output, const struct row *row,
			  const struct checked_file *file, void *context);

/* As many as the audit has rows. The caller frees them. */
struct ranked_row *ranking_make(struct output *output, const struct audit *audit);

/* Visits the row's file, or each member of a static archive, as judged by the baseline. */
void ranking_visit(struct output *output, const struct row *row, file_visitor *visit,
		   void *context);
