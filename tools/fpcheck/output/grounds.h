/* What a result rests on besides proof: exemptions, build logs and a baseline. */
#pragma once

#include "report/findings.h"

enum ground_kind {
	GROUND_EXEMPTION,
	GROUND_BUILD_LOG,
	GROUND_BASELINE,
};

struct ground {
	enum ground_kind kind;
	const char *name; /* borrowed, and told apart by its address */
	size_t functions;
	size_t problems;
	size_t files;
};

/* Starts zeroed, but for the first. */
struct grounds {
	const struct config *config;
	ARRAY_OF(struct ground) list;
};

/* For one that is reported even if it accepts nothing. */
void grounds_add(struct grounds *grounds, enum ground_kind kind, const char *name);

void grounds_count(struct grounds *grounds, const struct checked_file *file);

/* Adds a sentence for each. */
void grounds_describe(const struct grounds *grounds, struct strlist *lines);

/* The member `accepted_by`. */
void grounds_put(const struct grounds *grounds, struct json_writer *json);

void grounds_clear(struct grounds *grounds);
