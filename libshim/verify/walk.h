/*
 * The working memory for judging one function after another; each thread has its own.
 * flow.c follows paths, hints.c finds states for code that no path reaches, and judge.c
 * drives both.
 */
#pragma once

#include "elf/unwind_rows.h"
#include "verify/skim.h"
#include "verify/step.h"
#include "verify/trace.h"

/* A jump, or a fall, into another function that is not a plain tail call. */
struct side_entry {
	uint64_t address;
	struct state state;
};

struct pending_path {
	uint32_t offset;
	uint32_t state;      /* index into `states` */
	uint32_t trace_step; /* the step that leads here */
	bool after_call;
};

enum {
	MOST_JUMP_STATES = 4
};

/* What one attempt at a function has found so far. */
struct progress {
	struct fault fault; /* a violation ends the attempt; an unknown does not */
	bool is_violation;
	bool has_frame;
	bool has_body;
	bool has_suspect;  /* the frame register got a value that was not followed */
	bool suspect_left; /* some path left the function with such a value */
	bool switches_stack;
	bool is_piece;
	bool assumed;    /* it took a call to return, or a block to be in the frame, unchecked */
	bool needs_care; /* and then met something that suggests otherwise */
	unsigned jump_count;

	/* Each of the rest is valid only if a field above says so. */
	struct state body; /* with a complete frame */
	struct state fault_state;
	struct state suspect_state;
	uint32_t suspect_step;
	struct state jumps[MOST_JUMP_STATES]; /* the distinct states at indirect jumps */
};

struct walk {
	struct subject subject;
	bool careful; /* check every assumption before it is made */
	struct progress progress;
	ARRAY_OF(uint16_t) marks;  /* for each byte, the states that an instruction there had */
	ARRAY_OF(uint8_t) covered; /* for each byte, whether a path went over it */
	ARRAY_OF(struct state) states;
	ARRAY_OF(struct pending_path) unframed_paths;
	ARRAY_OF(struct pending_path) framed_paths;
	ARRAY_OF(struct side_entry) exits; /* of all functions so far */
	struct skim skim;
	struct unwind_rows rows;
	struct trace *trace; /* NULL unless explaining */
};

static inline bool walk_is_over(const struct walk *walk)
{
	return walk->progress.needs_care || walk->progress.is_violation;
}
