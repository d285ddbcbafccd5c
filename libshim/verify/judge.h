/* Gives one function its verdict. */
#pragma once

#include "verify/walk.h"

struct judgement {
	uint32_t at; /* offset in the function */
	uint8_t verdict;
	uint8_t reason;
	bool has_frame;
};

struct judgement judgement_because(enum reason reason);

/* `entries` are the known ways into the function from others. Its own add to `walk->exits`. */
struct judgement judge_function(struct walk *walk, const struct program *program,
				const struct function *function, struct side_entries entries);

void walk_clear(struct walk *walk);
