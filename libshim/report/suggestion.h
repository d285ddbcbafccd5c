/* The narrowest exemption that accepts some rulings and fits on the screen. */
#pragma once

#include "report/advice.h"

enum {
	/* Its heading, its output and its reason. */
	SUGGESTION_OTHER_LINES = 3,
};

/*
 * Adds its lines, with at most `most_patterns` functions or objects, and returns its narrowest key.
 * That is never `source`, which would take the frames of the source's other functions away.
 */
enum exempt_key suggestion_make(struct strlist *lines, const struct ruling_list *rulings,
				const char *output, size_t most_patterns);

/* One by `source`, for wrong code. Where no origin names a source, it is one of the command's. */
void suggestion_make_for_sources(struct strlist *lines, const struct ruling_list *rulings,
				 const struct strlist *command_sources, size_t most_patterns);
