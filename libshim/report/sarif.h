/* Checked files as one run of a SARIF 2.1.0 log, written as they come. */
#pragma once

#include "report/findings.h"

/* Starts zeroed, but for `out`. */
struct sarif {
	FILE *out;
	size_t result_count;
	struct strlist errors;
	struct strlist unverified;
};

void sarif_begin(struct sarif *log);

/* `location` is the file on disk that holds `file`. */
void sarif_add(struct sarif *log, const struct checked_file *file, const char *location);

/* Also frees what the log holds. */
void sarif_end(struct sarif *log, bool successful);
