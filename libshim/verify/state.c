#include "verify/state.h"

static const struct value unknown = { VALUE_UNKNOWN, 0 };
static const struct value caller_frame = { VALUE_CALLER_FRAME, 0 };
static const struct value way_back = { VALUE_RETURN_ADDRESS, 0 };
static const struct value entry_stack = { VALUE_ENTRY_STACK, 0 };

/* One instruction being applied. */
struct change {
	struct state *state;
	const struct decoder *decoder;
	uint32_t offset;
	struct value temporary;
	struct fault fault;
};

/* Where a new value of a register comes from. */
struct source {
	enum {
		COMPUTED,
		MOVED,
		LOADED
	} kind;
	struct value address; /* of a load */
};

void state_init(struct state *state, const struct decoder *decoder, bool go)
{
	*state = (struct state){ .sp = entry_stack, .fp = caller_frame, .go = go };
	if (decoder->link_register == REGISTER_NONE)
		state_store(state, entry_stack, way_back);
	else
		state->copies[state->copy_count++] =
			(struct copy){ way_back, decoder->link_register };
}

struct value state_get(const struct state *state, const struct decoder *decoder, unsigned reg)
{
	if (reg == decoder->stack_register)
		return state->sp;
	if (reg == decoder->frame_register)
		return state->fp;
	for (unsigned i = 0; i < state->copy_count; i++) {
		if (state->copies[i].reg == reg)
			return state->copies[i].content;
	}
	return unknown;
}

static struct value load(const struct state *state, struct value address)
{
	for (unsigned i = 0; i < state->slot_count; i++) {
		if (value_equal(state->slots[i].address, address))
			return state->slots[i].content;
	}
	return unknown;
}

static bool is_own_frame(const struct state *state, struct value value)
{
	return value_is_stack(state->fp) && value_equal(value, state->fp);
}

static void drop_slot(struct state *state, unsigned index)
{
	state->slots[index] = state->slots[--state->slot_count];
	state->slots[state->slot_count] = (struct slot){ 0 };
}

static void drop_copy(struct state *state, unsigned index)
{
	state->copies[index] = state->copies[--state->copy_count];
	state->copies[state->copy_count] = (struct copy){ 0 };
}

void state_store(struct state *state, struct value address, struct value content)
{
	const bool matters = content.tag == VALUE_CALLER_FRAME ||
			     content.tag == VALUE_RETURN_ADDRESS || is_own_frame(state, content);
	unsigned index = 0;

	if (!value_is_stack(address))
		return;
	while (index < state->slot_count && !value_equal(state->slots[index].address, address))
		index++;
	if (matters) {
		/* When they are full, the oldest stay: they are the frame record. */
		index = index < MOST_SLOTS ? index : MOST_SLOTS - 1;
		state->slots[index] = (struct slot){ address, content };
		if (index == state->slot_count)
			state->slot_count++;
	} else if (index < state->slot_count && !value_is_stack(state->fp)) {
		/* Inside a frame the stack pointer is not exact, so it proves no overwriting. */
		drop_slot(state, index);
	}
}

void state_forget(struct state *state, uint32_t registers)
{
	for (unsigned i = state->copy_count; i-- > 0;) {
		if (registers & register_bit(state->copies[i].reg))
			drop_copy(state, i);
	}
}

bool state_has_saved(const struct state *state, enum value_tag content)
{
	for (unsigned i = 0; i < state->slot_count; i++) {
		if (state->slots[i].content.tag == content)
			return true;
	}
	return false;
}

static unsigned importance(struct value value)
{
	return value.tag == VALUE_CONSTANT ? 0 : value_is_stack(value) ? 1 : 2;
}

static void set_copy(struct state *state, unsigned reg, struct value value)
{
	state_forget(state, register_bit(reg));
	if (value.tag == VALUE_UNKNOWN)
		return;
	if (state->copy_count < MOST_COPIES) {
		state->copies[state->copy_count++] = (struct copy){ value, reg };
		return;
	}

	unsigned victim = 0;
	for (unsigned i = 1; i < MOST_COPIES; i++) {
		if (importance(state->copies[i].content) <
		    importance(state->copies[victim].content))
			victim = i;
	}
	if (importance(state->copies[victim].content) > importance(value))
		return;
	for (; victim + 1 < MOST_COPIES; victim++)
		state->copies[victim] = state->copies[victim + 1];
	state->copies[victim] = (struct copy){ value, reg };
}

static uint64_t tag_bit(struct value value)
{
	return UINT64_C(1) << value.tag;
}

/* The lowest free tag, so that a loop comes back to a state that it has had before. */
struct value state_fresh_stack(const struct state *state)
{
	uint64_t used = tag_bit(state->sp) | tag_bit(state->fp);
	struct value fresh = { VALUE_FIRST_FRESH_STACK, 0 };

	for (unsigned i = 0; i < state->slot_count; i++)
		used |= tag_bit(state->slots[i].address) | tag_bit(state->slots[i].content);
	for (unsigned i = 0; i < state->copy_count; i++)
		used |= tag_bit(state->copies[i].content);
	while (used & tag_bit(fresh))
		fresh.tag++;
	return fresh;
}

void state_lose_stack(struct state *state)
{
	state->sp = (struct value){ VALUE_ASSUMED_STACK, 0 };
	/* A record that was made at an assumed place keeps that name for itself. */
	if (state->fp.tag == VALUE_ASSUMED_STACK) {
		state->sp = state_fresh_stack(state);
		return;
	}
	for (unsigned i = state->slot_count; i-- > 0;) {
		if (state->slots[i].address.tag == VALUE_ASSUMED_STACK)
			drop_slot(state, i);
	}
	for (unsigned i = state->copy_count; i-- > 0;) {
		if (state->copies[i].content.tag == VALUE_ASSUMED_STACK)
			drop_copy(state, i);
	}
}

static void set_stack(struct state *state, struct value value, struct source source)
{
	if (!value_is_stack(value)) {
		state->sp = state_fresh_stack(state);
		state->stack_replaced |= source.kind != COMPUTED || value.tag != VALUE_UNKNOWN;
		return;
	}
	if (value.tag != state->sp.tag &&
	    (value.tag == VALUE_ENTRY_STACK || value.tag == state->fp.tag))
		state->stack_replaced = false;
	/* What has been popped is gone. */
	for (unsigned i = state->slot_count; i-- > 0 && state->frame == FRAME_NONE;) {
		const struct value slot = state->slots[i].address;

		if (slot.tag == value.tag && slot.offset < value.offset &&
		    state->sp.tag == value.tag && state->sp.offset < value.offset)
			drop_slot(state, i);
	}
	state->sp = value;
}

bool state_point_frame(struct state *state, const struct decoder *decoder, struct value address)
{
	const struct value record = value_plus(address, decoder->record_offset);
	const bool linked = load(state, record).tag == VALUE_CALLER_FRAME;

	if (!linked &&
	    load(state, value_plus(address, decoder->leaf_record_offset)).tag != VALUE_CALLER_FRAME)
		return false;

	const bool complete =
		linked && load(state, value_plus(record, 8)).tag == VALUE_RETURN_ADDRESS;
	if (complete && state->frame != FRAME_COMPLETE)
		state_forget(state, UINT32_MAX);
	state->fp = address;
	state->had_frame = true;
	state->frame = complete ? FRAME_COMPLETE : FRAME_PARTIAL;
	return true;
}

static void fail(struct change *change, enum reason reason, uint32_t at)
{
	if (change->fault.reason == REASON_NONE)
		change->fault = (struct fault){ .reason = reason, .at = at };
}

static void suspect_frame(struct change *change, enum frame frame)
{
	change->state->frame = (uint8_t)frame;
	change->state->fp = unknown;
	change->state->written_at = change->offset;
}

static void set_frame_to_data(struct change *change, struct value value, struct source source)
{
	struct state *state = change->state;
	const bool saved = state_has_saved(state, VALUE_CALLER_FRAME);

	if (state->after_system_call && value_equal(value, (struct value){ VALUE_CONSTANT, 0 })) {
		suspect_frame(change, FRAME_CLEARED);
		return;
	}
	state->pops_other_frame =
		!saved && source.address.tag == VALUE_ENTRY_STACK && source.address.offset >= 0;
	suspect_frame(change, source.kind == LOADED && (saved || state->pops_other_frame)
				      ? FRAME_RELOADED
				      : FRAME_FOREIGN);
}

/* Where Go puts the record that it lends: lower than it would put a function's own. */
static bool is_below_own_stack(const struct state *state, struct value record)
{
	return record.tag == state->sp.tag && record.offset < (int64_t)state->sp.offset - 8;
}

static bool has_saved_own_frame(const struct state *state)
{
	for (unsigned i = 0; i < state->slot_count; i++) {
		if (is_own_frame(state, state->slots[i].content))
			return true;
	}
	return false;
}

static void set_frame_to_stack(struct change *change, struct value value)
{
	struct state *state = change->state;
	const struct decoder *decoder = change->decoder;

	if (state_point_frame(state, decoder, value))
		return;

	const bool second_frame = has_saved_own_frame(state);
	if (state->go && is_own_frame(state, load(state, value)) &&
	    is_below_own_stack(state, value)) {
		state->frame = FRAME_LENT;
		state->fp = value;
	} else if (state->go && decoder->link_register != REGISTER_NONE && state->had_frame &&
		   !is_own_frame(state, load(state, value))) {
		/* Go on arm64 computes the caller's value: it lies just below the caller's stack.
		 */
		suspect_frame(change, FRAME_RELOADED);
	} else if (state->stack_replaced && !second_frame) {
		suspect_frame(change, FRAME_FOREIGN);
	} else {
		fail(change,
		     value.tag == VALUE_ASSUMED_STACK && state->had_frame && !second_frame
			     ? REASON_UNPROVEN_PATH
			     : REASON_BAD_FRAME,
		     change->offset);
		change->fault.second_frame = second_frame;
	}
}

static void set_frame(struct change *change, struct value value, struct source source)
{
	struct state *state = change->state;

	if (state_is_suspect(state)) {
		fail(change, REASON_CLOBBERED, state->written_at);
	} else if (value.tag == VALUE_CALLER_FRAME) {
		/* In a frame the link register is not followed; an epilogue restores it too. */
		if (state->frame == FRAME_COMPLETE &&
		    change->decoder->link_register != REGISTER_NONE)
			set_copy(state, change->decoder->link_register, way_back);
		state->frame = FRAME_NONE;
		state->fp = value;
	} else if (value_is_stack(value)) {
		set_frame_to_stack(change, value);
	} else {
		set_frame_to_data(change, value, source);
	}
}

static struct value get(const struct change *change, unsigned reg)
{
	return reg == REGISTER_TEMPORARY ? change->temporary
					 : state_get(change->state, change->decoder, reg);
}

static void set(struct change *change, const struct effect *effect, struct value value,
		struct source source)
{
	struct state *state = change->state;
	/* Inside a frame, only a copy of the frame register or a push of the record can matter. */
	const bool from_frame = effect->base == change->decoder->frame_register;
	const bool in_frame = state->frame == FRAME_COMPLETE;

	if (effect->reg == change->decoder->stack_register)
		set_stack(state, value, source);
	else if (effect->reg == change->decoder->frame_register)
		set_frame(change, value, source);
	else if (effect->reg == REGISTER_TEMPORARY)
		change->temporary =
			in_frame && !from_frame && source.kind == LOADED ? unknown : value;
	else
		set_copy(state, effect->reg,
			 !in_frame || (from_frame && is_own_frame(state, value)) ? value : unknown);
}

static struct value combine(struct change *change, const struct effect *effect)
{
	const struct value base = get(change, effect->base);
	const struct value index = get(change, effect->index);
	const bool adds = effect->kind == EFFECT_ADD;

	if (index.tag == VALUE_CONSTANT)
		return value_plus(base, adds ? index.offset : -(int64_t)index.offset);
	if (adds && base.tag == VALUE_CONSTANT)
		return value_plus(index, base.offset);
	return value_is_stack(base) || (adds && value_is_stack(index))
		       ? state_fresh_stack(change->state)
		       : unknown;
}

static struct value shift_left(struct value value, int32_t bits)
{
	if (value.tag != VALUE_CONSTANT || bits >= 32)
		return unknown;
	return (struct value){ VALUE_CONSTANT, (int32_t)((uint32_t)value.offset << bits) };
}

static void store(struct change *change, const struct effect *effect, struct value address)
{
	struct state *state = change->state;

	/* Inside a frame, only what the filter sees as EVENT_SAVE is followed. */
	if (state->frame != FRAME_COMPLETE || effect->reg == change->decoder->frame_register ||
	    effect->reg == REGISTER_TEMPORARY)
		state_store(state, address, get(change, effect->reg));
	/* The return address may be saved after the frame register is set. */
	if (state->frame == FRAME_PARTIAL)
		state_point_frame(state, change->decoder, state->fp);
}

static void apply_effect(struct change *change, const struct effect *effect, uint64_t address)
{
	struct state *state = change->state;
	const struct value sum = value_plus(get(change, effect->base), effect->offset);
	const struct source computed = { .kind = COMPUTED };

	state->uses_callers_frame |= effect->kind >= EFFECT_LOAD && state->frame == FRAME_NONE &&
				     effect->base == change->decoder->frame_register;
	switch ((enum effect_kind)effect->kind) {
	case EFFECT_ADD_CONSTANT:
		set(change, effect, sum, (struct source){ .kind = MOVED });
		break;
	case EFFECT_ADD:
	case EFFECT_SUBTRACT:
		set(change, effect, combine(change, effect), computed);
		break;
	case EFFECT_SHIFT_LEFT:
		set(change, effect, shift_left(get(change, effect->base), effect->offset),
		    computed);
		break;
	case EFFECT_CONSTANT:
		set(change, effect, (struct value){ VALUE_CONSTANT, effect->offset }, computed);
		break;
	case EFFECT_ADDRESS:
		set(change, effect,
		    value_plus((struct value){ VALUE_CONSTANT, effect->offset }, (uint32_t)address),
		    computed);
		break;
	case EFFECT_LOAD:
		set(change, effect, load(state, sum), (struct source){ LOADED, sum });
		break;
	case EFFECT_STORE:
		store(change, effect, sum);
		break;
	}
}

struct fault state_apply(struct state *state, const struct decoder *decoder,
			 const struct instruction *instruction, uint32_t offset, uint64_t address)
{
	struct change change = { .state = state, .decoder = decoder, .offset = offset };
	const struct source computed = { .kind = COMPUTED };

	for (unsigned i = 0; i < instruction->effect_count; i++)
		apply_effect(&change, &instruction->effects[i], address);
	if (state->copy_count != 0)
		state_forget(state, instruction->scrambled);
	if (instruction->scrambled & register_bit(decoder->stack_register))
		set_stack(state, unknown, computed);
	if (instruction->scrambled & register_bit(decoder->frame_register))
		set_frame(&change, unknown, computed);
	state->after_system_call |= instruction->enters_kernel;
	return change.fault;
}

enum departure state_departure(const struct state *state, bool returns)
{
	/* After an epilogue, the ABI is trusted that the stack is as it was. */
	const bool stack_unbalanced =
		!state->had_frame && state->sp.tag == VALUE_ENTRY_STACK && state->sp.offset != 0;

	if (!state_is_suspect(state))
		return state->frame == FRAME_NONE && !stack_unbalanced ? DEPARTS_CLEANLY
								       : DEPARTS_MID_FRAME;
	if (state->frame == FRAME_CLEARED)
		return returns ? DEPARTS_CLOBBERED : DEPARTS_AS_THREAD;
	if (state->frame == FRAME_RELOADED && state->had_frame && returns)
		return DEPARTS_CLEANLY;
	if (state->stack_replaced)
		return DEPARTS_TO_OTHER_STACK;
	if (state->frame == FRAME_FOREIGN)
		return DEPARTS_CLOBBERED;
	if (state->pops_other_frame)
		return DEPARTS_AS_PIECE;
	return returns || !stack_unbalanced ? DEPARTS_CLEANLY : DEPARTS_CLOBBERED;
}
