/* Finds where the findings of a link's output came from. It changes nothing of the output's. */
#pragma once

#include "argv/rewrite.h"
#include "origin/link_inputs.h"
#include "origin/origin.h"
#include "origin/verified_file.h"

/* Starts zeroed, but for the first two. */
struct origin_search {
	const struct link *link;
	/* Whose findings the origins are of: at first the output, and later its twin. */
	const struct verified_file *file;
	struct origins origins;
	struct link_inputs inputs;
	bool has_read_map;
	struct verified_file twin; /* a file with the output's code, and with symbols */
};

/* In the order in which to try them. */
enum effort {
	EFFORT_READ_INPUTS,
	EFFORT_MAKE_TWIN,
	EFFORT_COUNT,
};

/* What each way of linking provides. A function that is NULL has nothing to add. */
struct link_method {
	/* Before the link runs: returns true if `replacement` is to run in place of its words. */
	bool (*prepare)(struct link *link, struct rewrite *replacement);
	/* Each may leave an origin missing, or a guess. */
	bool (*efforts[EFFORT_COUNT])(struct origin_search *search, struct error *error);
};

/* Improves on `search->origins`. The file's names must have been read. */
bool origin_find(struct origin_search *search, enum effort effort, struct error *error);

/* Makes that twin the file that the search is about, with no origins yet. */
bool origin_search_take_twin(struct origin_search *search, const char *path, struct error *error);

/* Gives `origin` to the search, and to each finding that has none. */
void origin_search_fill(struct origin_search *search, struct origin *origin);

void origin_search_clear(struct origin_search *search);
