/* Takes a link's output through each step once: verify, find origins, assess. */
#pragma once

#include "origin/search.h"
#include "policy/assess.h"

struct link_check {
	struct verified_file output;
	struct origin_search search; /* its `file` is the one that was assessed */
	struct problems problems;
	struct assessment assessment;
	bool is_foreign; /* it is for another system, so nothing but the log is to hear of it */
};

/*
 * `check` starts zeroed. Fails if the output cannot be read or judged; clear the check either way.
 * The configuration gains the exemptions that lie near the sources of marked objects.
 */
bool link_check_run(struct link_check *check, const struct link *link, struct config *config,
		    struct error *error);
void link_check_clear(struct link_check *check);
