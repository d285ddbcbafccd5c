#include "verify/rows.h"

const struct unwind_row *rows_find(const struct subject *subject, struct unwind_rows *rows,
				   uint32_t offset)
{
	const struct fde *fde = subject->function->fde;
	const uint64_t address = subject->function->address + offset;

	if (!fde || address - fde->address >= fde->size)
		return NULL;
	return unwind_rows_find(rows, &subject->program->unwind, fde,
				subject->decoder->dwarf_frame_register, address);
}

/* A row goes on describing a slot after it has been popped. */
static void store_by_rule(struct state *state, struct value cfa, struct unwind_rule rule,
			  enum value_tag content)
{
	const struct value slot = value_plus(cfa, rule.offset);

	if (rule.kind == UNWIND_AT_OFFSET &&
	    (slot.tag != state->sp.tag || slot.offset >= state->sp.offset))
		state_store(state, slot, (struct value){ content, 0 });
}

static void add_record_somewhere(struct state *state, const struct decoder *decoder)
{
	const struct value record = state_fresh_stack(state);

	state_store(state, record, state->fp);
	state_store(state, value_plus(record, 8), (struct value){ VALUE_RETURN_ADDRESS, 0 });
	state_point_frame(state, decoder, value_plus(record, -decoder->record_offset));
}

bool rows_state(const struct subject *subject, struct unwind_rows *rows, uint32_t offset,
		struct state *state)
{
	const struct unwind_row *row = rows_find(subject, rows, offset);

	if (!row)
		return false;

	const struct decoder *decoder = subject->decoder;
	const struct value cfa = { VALUE_ENTRY_STACK,
				   decoder->link_register == REGISTER_NONE ? 8 : 0 };
	const struct value cfa_base = value_plus(cfa, -(int64_t)row->cfa_offset);

	*state = subject_entry_state(subject);
	state->trust = TRUST_HINTED;
	state->sp = row->cfa_register == decoder->dwarf_stack_register
			    ? cfa_base
			    : (struct value){ VALUE_ASSUMED_STACK, 0 };
	store_by_rule(state, cfa, row->return_address, VALUE_RETURN_ADDRESS);
	store_by_rule(state, cfa, row->frame_pointer, VALUE_CALLER_FRAME);

	/* gcc has realigned the stack, and copied the return address next to the slot. */
	if (row->frame_pointer.kind == UNWIND_AT_FRAME_POINTER)
		add_record_somewhere(state, decoder);
	else if (row->cfa_register == decoder->dwarf_frame_register)
		state_point_frame(state, decoder, cfa_base);
	else if (decoder->unwinds_from_stack && row->return_address.kind == UNWIND_AT_OFFSET &&
		 row->return_address.offset == row->frame_pointer.offset + INT64_C(8))
		state_point_frame(state, decoder, value_plus(cfa, row->frame_pointer.offset));
	return true;
}

bool rows_start_at_entry(const struct subject *subject, struct unwind_rows *rows)
{
	if (!function_starts_at_entry(subject->function))
		return false;

	/* gcc puts a nop before a landing pad that is first in a cold part, and the rules after. */
	const size_t filler = subject->decoder->padding(subject->code);
	const struct unwind_row *row = filler ? rows_find(subject, rows, (uint32_t)filler) : NULL;
	return !row || row->address != subject->function->address + filler;
}

struct state state_in_any_frame(const struct subject *subject)
{
	struct state state = subject_entry_state(subject);

	state.trust = TRUST_BLIND;
	state_lose_stack(&state);
	add_record_somewhere(&state, subject->decoder);
	return state;
}
