/*
 * Names a skipped caller from the code alone. The next return address of the plain walk follows a
 * call, which leads to that caller; and that caller leads to the function without a record. It is
 * named only if one function alone does both.
 */
#pragma once

#include "stacks/ancestry.h"

/* The frames between the function without a record and the return address, innermost first. */
struct inference {
	bool has_unnamed;      /* one or more come first that cannot be named, or may do so */
	struct point *between; /* a frameless one, or NULL */
	struct point *caller;  /* the one that has the record, or NULL */
};

/* What has been worked out so far. Starts zeroed. */
struct inferences {
	struct hash_table ancestries;
	struct hash_table answers;
};

struct inference inference_find(struct inferences *inferences, struct tasks *tasks,
				const struct task *task, const struct point *callee,
				const struct point *next);

/*
 * Whether the call before `next` leads to the callee with no function in between. NOT_ASKED if it
 * goes through a pointer.
 */
enum answer inference_is_adjacent(struct tasks *tasks, const struct task *task,
				  const struct point *callee, const struct point *next);

/* For a walk that ends in a function which has done no harm: the only file that can have. */
const struct module *inference_find_breaker(struct inferences *inferences, struct tasks *tasks,
					    const struct task *task, const struct point *last);

void inferences_clear(struct inferences *inferences);
