/* The in-toto Statement around a JSON report. Another program signs it. */
#pragma once

#include "base/memory.h"
#include "report/json_writer.h"

struct subject {
	char *name;
	const char *algorithm;
	char *digest;
};

struct subjects {
	struct subject *items;
	size_t count;
	size_t capacity;
};

/* Starts zeroed. It is held back until the check is known to be complete. */
struct attestation {
	char *text;
	size_t size;
};

/* Makes `json` write the statement, up to its predicate. */
void attestation_begin(struct attestation *attestation, struct json_writer *json,
		       const struct subjects *subjects);

/* Writes it to stdout if the check `is_complete`, and frees it. */
void attestation_end(struct attestation *attestation, struct json_writer *json, bool is_complete);

void subjects_clear(struct subjects *subjects);
