/* What people see of functions and stacks. */
#pragma once

#include "base/strlist.h"
#include "sampled/module.h"
#include "stacks/stacks.h"

/* A readable name for each site, by its number. Those that `is_shown` leaves out are empty. */
struct strlist labels_of_sites(const struct modules *modules, const bool *is_shown);

/* One level of a stack as flame graphs show it. */
struct level {
	const char *label;
	const struct stack_frame *frame; /* NULL for a program, a thread and "[incomplete]" */
	bool is_broken;
};

/* Outermost first. They borrow from the stack and the labels; the owner frees `items`. */
struct levels {
	struct level *items;
	size_t count;
	size_t capacity;
};

struct detail {
	bool has_thread;
	bool has_kernel_frames;
};

struct levels labels_of_stack(const struct stack *stack, const struct strlist *labels,
			      struct detail detail);

/* As escape_text() writes it. The caller frees it. */
NEVER_NULL char *labels_printable(const char *label);
