/* The analysis: it follows every path through one function, and gives its verdict. */
#pragma once

#include "verify/walk.h"

/* `entries` are the known ways into the function from others. Its own add to `walk->exits`. */
struct judgement analyse_function(struct walk *walk, const struct program *program,
				  const struct function *function, struct side_entries entries);

void walk_clear(struct walk *walk);
