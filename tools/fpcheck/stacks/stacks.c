#include "stacks/stacks.h"

#include <stdlib.h>

#include "base/text.h"

enum {
	DIGIT_BITS = 4,
	NUMBER_WIDTH = sizeof("ffffffffffffffff"),
};

/* Without printf, which would be most of the cost of a sample. */
static char *key_of(const char *command, const struct stack_frames *frames)
{
	char *key = memory_new(frames->count * NUMBER_WIDTH + strlen(command) + 2, 1);
	char *end = key;

	for (size_t i = 0; i < frames->count; i++) {
		for (size_t rest = frames->items[i].site->number; rest; rest >>= DIGIT_BITS)
			*end++ = (char)('a' + rest % (1 << DIGIT_BITS));
		*end++ = ' ';
	}
	stpcpy(stpcpy(end, ":"), command);
	return key;
}

void stacks_add(struct stacks *stacks, const char *command, const struct stack_frames *frames,
		size_t samples)
{
	AUTO_FREE char *key = key_of(command, frames);
	struct stack *stack = map_get(&stacks->by_key, key);

	if (!stack) {
		stack = memory_new(1, sizeof(*stack));
		stack->command = text_copy(command);
		stack->frames =
			(struct stack_frames){ memory_new(frames->count, sizeof(*frames->items)),
					       frames->count, frames->count };
		map_set(&stacks->by_key, key, stack);
		ARRAY_PUSH(&stacks->all, stack);
	}
	stack->samples += samples;
	for (size_t i = 0; i < frames->count; i++) {
		stack->frames.items[i].site = frames->items[i].site;
		stack->frames.items[i].mended += frames->items[i].mended;
		stack->frames.items[i].lacks_caller += frames->items[i].lacks_caller;
	}
}

void stacks_merge(struct stacks *stacks)
{
	AUTO(stacks_clear) struct stacks old = *stacks;

	*stacks = (struct stacks){ 0 };
	for (size_t i = 0; i < old.all.count; i++) {
		const struct stack *stack = old.all.items[i];

		for (size_t depth = 0; depth < stack->frames.count; depth++) {
			struct stack_frame *frame = &stack->frames.items[depth];

			if (frame->site->merged_into)
				frame->site = frame->site->merged_into;
		}
		stacks_add(stacks, stack->command, &stack->frames, stack->samples);
	}
}

bool stack_is_complete(const struct stack *stack)
{
	for (size_t depth = stack->frames.count; depth-- > 0;) {
		if (stack->frames.items[depth].site->is_entry)
			return true;
	}
	return false;
}

void stacks_clear(struct stacks *stacks)
{
	for (size_t i = 0; i < stacks->all.count; i++) {
		free(stacks->all.items[i]->command);
		free(stacks->all.items[i]->frames.items);
		free(stacks->all.items[i]);
	}
	free(stacks->all.items);
	map_clear(&stacks->by_key);
}
