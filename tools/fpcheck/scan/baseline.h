/* The violations that a project has accepted, counted under names that outlive a rebuild. */
#pragma once

#include <jansson.h>

#include "report/findings.h"
#include "scan/versions.h"

/* What a baseline lists and a run did not meet. The names belong to the baseline. */
struct stale_entry {
	const char *file;
	const char *check;
	const char *function;
	size_t count;
};

struct stale_entries {
	struct stale_entry *items;
	size_t count;
	size_t capacity;
};

/* Starts zeroed, but for the first three. */
struct baseline {
	bool checks_unwind; /* and not frames */
	bool checks_symbols;
	bool checks_sframe;
	json_t *files; /* file name -> check -> function name -> count; NULL if there is none */
	json_t *met; /* the same for this run, by stored names; `true` for a file that is spared */
	struct versions versions;
	struct stale_entries stale;
};

void baseline_start(struct baseline *baseline);
bool baseline_load(struct baseline *baseline, const char *path, struct error *error);

/* Replaces the file whole, or not at all. */
bool baseline_save(const struct baseline *baseline, const char *path, struct error *error);
void baseline_clear(struct baseline *baseline);

/* Each `member` of a run must be announced before any is judged or spared. It may be NULL. */
void baseline_expect(struct baseline *baseline, const char *member);

/* For a file that is there and is not judged, so that its entries are not stale. */
void baseline_spare(struct baseline *baseline, const char *path, const char *member);

/* Fills `stale`, once all files are judged. */
void baseline_find_stale(struct baseline *baseline);

/* Takes the stale entries out. It never adds one, or raises a count. */
void baseline_prune(struct baseline *baseline);

void baseline_add(struct baseline *baseline, const struct checked_file *file);

/*
 * Marks what is accepted, and lets the file pass if that is all. Returns the array that
 * `file->in_baseline` now points to, which the caller frees.
 */
bool *baseline_apply(struct baseline *baseline, struct checked_file *file);
