/* Adds up the samples that have the same program name and functions. */
#pragma once

#include "map.h"
#include "sampled/site.h"

struct stack_frame {
	struct site *site;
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
	char *command;
	struct stack_frames frames;
	size_t samples;
};

/* Starts zeroed. */
struct stacks {
	ARRAY_OF(struct stack *) all;
	struct map by_key;
};

/* Copies what it keeps. */
void stacks_add(struct stacks *stacks, const char *command, const struct stack_frames *frames,
		size_t samples);

/* After JIT code has been named: joins the stacks that have become the same. */
void stacks_merge(struct stacks *stacks);

/* Whether it reaches main, or code that starts a process or a thread. */
bool stack_is_complete(const struct stack *stack);

void stacks_clear(struct stacks *stacks);
