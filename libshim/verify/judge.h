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

/* Flags a function that has just been found, if `walk->scan` is enough to show its verdict. */
void judge_in_passing(struct walk *walk, const struct program *program, struct function *function);

/* Once all functions are known, takes those flags from any whose jumps were no tail calls. */
void judge_confirm_in_passing(struct walk *walk, struct program *program);

void walk_clear(struct walk *walk);
