/* The boxes of a flame graph: stacks in order of their labels, with the common levels joined. */
#pragma once

#include "summary/labels.h"

/* Across, everything is counted in samples. */
struct flame_box {
	const char *label;
	size_t depth;
	size_t start;
	size_t samples;
	size_t mended;
	size_t lacks_caller;
	bool is_broken;
};

/* They borrow from the stacks and the labels; the owner frees `items`. */
struct flame_boxes {
	struct flame_box *items;
	size_t count;
	size_t capacity;
};

struct flame_boxes flame_boxes_of(const struct stacks *stacks, const struct strlist *labels,
				  struct detail detail);
