/* Adds up the samples that have the same thread and frames. */
#pragma once

#include "sampled/point.h"
#include "stacks/sample.h"

struct stack_frame {
	const struct point *point;
	size_t mended;       /* samples in which the plain walk lacks this frame */
	size_t lacks_caller; /* samples in which its caller could not be put back */
};

/* Innermost first. The owner frees `items`. */
struct stack_frames {
	struct stack_frame *items;
	size_t count;
	size_t capacity;
};

struct stack {
	const char *command; /* the task's own, as is the next */
	const char *thread_name;
	/* These, and the points, are of any one sample unless `keeps_addresses`. */
	uint32_t pid, thread;
	struct stack_frames frames;
	size_t kernel_depth; /* how many of them are the kernel's own functions */
	bool has_bottom;
	size_t samples;
	uint64_t period;
};

/* Starts zeroed, but for the first. */
struct stacks {
	bool keeps_addresses; /* else frames are the same if their functions are */
	ARRAY_OF(struct stack *) all;
	struct hash_table by_key;
	struct addresses key;
};

/* Copies what it keeps. */
void stacks_add(struct stacks *stacks, const struct stack *stack);

/* Whether it reaches main, or the bottom of its stack. JIT code must have been named. */
bool stack_is_complete(const struct stack *stack);

void stacks_clear(struct stacks *stacks);
