#include "summary/flame_boxes.h"

#include <stdlib.h>

struct column {
	struct levels levels;
	size_t samples;
};

/* Broken stacks go to the right. */
static int compare_levels(const struct level *left, const struct level *right)
{
	return left->is_broken != right->is_broken ? left->is_broken - right->is_broken
						   : strcmp(left->label, right->label);
}

static size_t common_depth(const struct levels *left, const struct levels *right)
{
	size_t depth = 0;

	while (depth < left->count && depth < right->count &&
	       compare_levels(&left->items[depth], &right->items[depth]) == 0)
		depth++;
	return depth;
}

static int compare_columns(const void *a, const void *b)
{
	const struct levels *left = &((const struct column *)a)->levels;
	const struct levels *right = &((const struct column *)b)->levels;
	const size_t depth = common_depth(left, right);

	if (depth < left->count && depth < right->count)
		return compare_levels(&left->items[depth], &right->items[depth]);
	return (left->count < right->count) - (left->count > right->count);
}

static void widen(struct flame_box *box, const struct level *level, size_t samples)
{
	box->samples += samples;
	if (level->frame) {
		box->mended += level->frame->mended;
		box->lacks_caller += level->frame->lacks_caller;
	}
}

struct flame_boxes flame_boxes_of(const struct stacks *stacks, const struct strlist *labels,
				  struct detail detail)
{
	const size_t count = stacks->all.count;
	AUTO_FREE struct column *columns = memory_new(count, sizeof(*columns));
	ARRAY_OF(size_t) open = { 0 }; /* the latest box at each depth */
	struct flame_boxes boxes = { 0 };

	for (size_t i = 0; i < count; i++)
		columns[i] = (struct column){ labels_of_stack(stacks->all.items[i], labels, detail),
					      stacks->all.items[i]->samples };
	qsort(columns, count, sizeof(*columns), compare_columns);
	for (size_t i = 0, start = 0; i < count; start += columns[i++].samples) {
		const struct levels *levels = &columns[i].levels;

		open.count = i ? common_depth(&columns[i - 1].levels, levels) : 0;
		for (size_t depth = 0; depth < levels->count; depth++) {
			const struct level *level = &levels->items[depth];

			if (depth >= open.count) {
				ARRAY_PUSH(&open, boxes.count);
				ARRAY_PUSH(&boxes,
					   (struct flame_box){ .label = level->label,
							       .depth = depth,
							       .start = start,
							       .is_broken = level->is_broken });
			}
			widen(&boxes.items[open.items[depth]], level, columns[i].samples);
		}
	}
	for (size_t i = 0; i < count; i++)
		free(columns[i].levels.items);
	free(open.items);
	return boxes;
}
