#include "stacks/stacks.h"

#include <stdlib.h>

static struct bytes key_of(struct stacks *stacks, const struct stack *stack)
{
	struct addresses *key = &stacks->key;

	key->count = 0;
	ARRAY_PUSH(key, (uintptr_t)stack->command);
	ARRAY_PUSH(key, (uintptr_t)stack->thread_name);
	ARRAY_PUSH(key, stack->has_bottom);
	if (stacks->keeps_addresses)
		ARRAY_PUSH(key, (uint64_t)stack->pid << 32 | stack->thread);
	for (size_t i = 0; i < stack->frames.count; i++) {
		const struct point *point = stack->frames.items[i].point;

		ARRAY_PUSH(key, stacks->keeps_addresses ? point->number : point->site->number);
	}
	return (struct bytes){ (const uint8_t *)key->items, key->count * sizeof(*key->items) };
}

void stacks_add(struct stacks *stacks, const struct stack *stack)
{
	void **known = hash_table_place(&stacks->by_key, key_of(stacks, stack));
	const size_t count = stack->frames.count;
	struct stack *sum = *known;

	if (!sum) {
		sum = *known = memory_new(1, sizeof(*sum));
		*sum = *stack;
		sum->frames = (struct stack_frames){ memory_new(count, sizeof(struct stack_frame)),
						     count, count };
		sum->samples = sum->period = 0;
		ARRAY_PUSH(&stacks->all, sum);
	}
	sum->samples += stack->samples;
	sum->period += stack->period;
	for (size_t i = 0; i < count; i++) {
		sum->frames.items[i].point = stack->frames.items[i].point;
		sum->frames.items[i].mended += stack->frames.items[i].mended;
		sum->frames.items[i].lacks_caller += stack->frames.items[i].lacks_caller;
	}
}

bool stack_is_complete(const struct stack *stack)
{
	for (size_t depth = stack->frames.count; !stack->has_bottom && depth-- > 0;) {
		if (site_merged(stack->frames.items[depth].point->site)->is_entry)
			return true;
	}
	return stack->has_bottom;
}

void stacks_clear(struct stacks *stacks)
{
	for (size_t i = 0; i < stacks->all.count; i++) {
		free(stacks->all.items[i]->frames.items);
		free(stacks->all.items[i]);
	}
	free(stacks->all.items);
	free(stacks->key.items);
	hash_table_clear(&stacks->by_key);
}
