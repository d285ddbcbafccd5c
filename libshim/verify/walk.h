/*
 * The working memory for judging one function after another; each thread has its own.
 * flow.c follows paths, hints.c finds states for code that no path reaches, and analysis.c
 * drives both.
 */
#pragma once

#include "decode/scan.h"
#include "elf/unwind_rows.h"
#include "verify/step.h"
#include "verify/visits.h"

/* A jump, or a fall, into another function that is not a plain tail call. */
struct side_entry {
	uint64_t address;
	struct state state;
};

struct side_entries {
	const struct side_entry *items;
	size_t count;
};

#define TRACE_NO_STEP UINT32_MAX

struct trace_step {
	uint32_t offset;
	uint32_t previous; /* TRACE_NO_STEP at the start of a path */
	struct state before;
};

/* The instructions that the analysis went through, to explain a verdict or describe a frame. */
struct trace {
	ARRAY_OF(struct trace_step) steps;
	uint32_t last; /* the step at which the verdict fell, or TRACE_NO_STEP */
};

struct path {
	uint32_t offset;
	struct state state;
	uint32_t trace_step; /* the step that leads here */
	bool after_call; /* with no jump since, so it may have run past a call that never returns */
};

struct paths {
	struct path *items;
	size_t count;
	size_t capacity;
};

/* A call without a frame, on a path that may have run on from a block that cannot be reached. */
struct deferred_call {
	struct path path;
	uint32_t block; /* where that path went on from its last jump or branch */
};

enum {
	MOST_JUMP_STATES = 4
};

/* What the paths through a function have shown so far. */
struct progress {
	struct fault fault; /* a violation ends the walk; an unknown does not */
	bool is_violation;
	bool has_frame;
	bool has_body;
	bool has_suspect;  /* the frame register got a value that was not followed */
	bool suspect_left; /* some path left the function with such a value */
	bool switches_stack;
	bool starts_thread;
	bool is_piece;
	bool switches_before_frame; /* has an indirect jump on a path with no prologue so far */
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
	struct progress progress;
	struct visits visits;
	struct paths after_jumps; /* the filter queues its own here too */
	struct paths after_calls; /* these wait, since the others show which calls do not return */
	ARRAY_OF(struct deferred_call) deferred_calls;
	ARRAY_OF(struct side_entry) exits; /* of all functions so far */
	struct unwind_rows rows;
	uint64_t lookahead_steps; /* how many are left, which keeps the analysis linear */
	struct trace *trace;      /* NULL unless explaining */
	struct scan scan;         /* for the filter */
};
