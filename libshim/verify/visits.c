#include "verify/visits.h"

#include <stdlib.h>

enum {
	BYTE_COVERED = 1,
	/* Only with one of these is its entry in `latest` valid. */
	BYTE_VISITED = 2,
	BYTE_CUT_SHORT = 4,

	/* These bounds keep the analysis linear. */
	MOST_DEPTHS = 4,
	MOST_STATES = 24,
};

void visits_reset(struct visits *visits, size_t size)
{
	ARRAY_RESERVE(&visits->bytes, size);
	ARRAY_RESERVE(&visits->latest, size);
	memset(visits->bytes.items, 0, size);
	visits->bytes.count = size;
	visits->all.count = 0;
	ARRAY_PUSH(&visits->all, (struct visit){ 0 });
}

void visits_clear(struct visits *visits)
{
	free(visits->bytes.items);
	free(visits->latest.items);
	free(visits->all.items);
	*visits = (struct visits){ 0 };
}

static uint32_t latest_index(const struct visits *visits, uint32_t offset)
{
	return visits->bytes.items[offset] & BYTE_VISITED ? visits->latest.items[offset] : 0;
}

/* Alike in all but the stack pointer and the other registers. */
static bool same_frame(const struct state *a, const struct state *b)
{
	return a->frame == b->frame && value_equal(a->fp, b->fp) && a->had_frame == b->had_frame &&
	       a->stack_replaced == b->stack_replaced && a->in_subroutine == b->in_subroutine &&
	       a->pops_other_frame == b->pops_other_frame &&
	       a->after_system_call == b->after_system_call &&
	       memcmp(a->slots, b->slots, sizeof(a->slots)) == 0;
}

static bool has_copy(const struct state *state, const struct copy *copy)
{
	for (unsigned i = 0; i < state->copy_count; i++) {
		if (state->copies[i].reg == copy->reg)
			return value_equal(state->copies[i].content, copy->content);
	}
	return false;
}

/* The registers of which `a` knows something that `b` does not. */
static uint32_t known_only_to(const struct state *a, const struct state *b)
{
	uint32_t registers = 0;

	for (unsigned i = 0; i < a->copy_count; i++) {
		if (!has_copy(b, &a->copies[i]))
			registers |= register_bit(a->copies[i].reg);
	}
	return registers;
}

static void record(struct visits *visits, uint32_t offset, const struct state *state)
{
	const uint32_t earlier = latest_index(visits, offset);
	const struct visit *last = &visits->all.items[visits->all.count - 1];

	if (last->earlier != earlier || memcmp(&last->state, state, sizeof(*state)) != 0)
		ARRAY_PUSH(&visits->all, (struct visit){ *state, earlier });
	visits->latest.items[offset] = (uint32_t)visits->all.count - 1;
	visits->bytes.items[offset] |= BYTE_VISITED;
}

enum arrival visits_arrive(struct visits *visits, uint32_t offset, struct state *state)
{
	unsigned count = 0;
	unsigned depths = 0;

	for (uint32_t index = latest_index(visits, offset); index != 0;
	     index = visits->all.items[index].earlier) {
		const struct state *earlier = &visits->all.items[index].state;

		count++;
		if (!same_frame(earlier, state))
			continue;
		/* A visit that did not know the stack pointer stands for every value of it. */
		if (!value_equal(earlier->sp, state->sp) &&
		    earlier->sp.tag != VALUE_ASSUMED_STACK) {
			depths++;
			continue;
		}
		if (known_only_to(earlier, state) == 0)
			return ARRIVAL_KNOWN;
		state_forget(state, known_only_to(state, earlier));
	}
	if (count >= MOST_STATES)
		return ARRIVAL_TOO_MANY;
	if (depths >= MOST_DEPTHS && state->sp.tag != VALUE_ASSUMED_STACK)
		state_lose_stack(state);
	record(visits, offset, state);
	return ARRIVAL_NEW;
}

const struct state *visits_latest(const struct visits *visits, uint32_t offset)
{
	const uint32_t index = latest_index(visits, offset);

	return index ? &visits->all.items[index].state : NULL;
}

unsigned visits_frames(const struct visits *visits, uint32_t offset)
{
	unsigned frames = 0;

	for (uint32_t index = latest_index(visits, offset); index != 0;
	     index = visits->all.items[index].earlier)
		frames |= 1U << visits->all.items[index].state.frame;
	return frames;
}

void visits_set_cut_short(struct visits *visits, uint32_t offset, const struct state *state)
{
	if (visits->bytes.items[offset] != 0)
		return;
	record(visits, offset, state);
	visits->bytes.items[offset] = BYTE_CUT_SHORT;
}

const struct state *visits_cut_short(const struct visits *visits, uint32_t offset)
{
	return visits->bytes.items[offset] == BYTE_CUT_SHORT
		       ? &visits->all.items[visits->latest.items[offset]].state
		       : NULL;
}

void visits_cover(struct visits *visits, uint64_t start, uint64_t end)
{
	end = end < visits->bytes.count ? end : visits->bytes.count;
	for (uint8_t *byte = visits->bytes.items + (start < end ? start : end),
		     *const last = visits->bytes.items + end;
	     byte < last; byte++)
		*byte |= BYTE_COVERED;
}

size_t visits_next_uncovered(const struct visits *visits, size_t offset)
{
	while (offset < visits->bytes.count && (visits->bytes.items[offset] & BYTE_COVERED))
		offset++;
	return offset;
}
