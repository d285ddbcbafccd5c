#include "verify/hints.h"

#include "verify/flow.h"
#include "verify/probe.h"

struct choice {
	struct walk *walk;
	uint32_t offset;
	bool made;
	enum rank rank;
	struct state state;
};

const struct unwind_row *hints_unwind_row(struct walk *walk, uint32_t offset)
{
	const struct subject *subject = &walk->subject;
	const struct fde *fde = subject->function->fde;
	const uint64_t address = subject->function->address + offset;

	if (!fde || address - fde->address >= fde->size)
		return NULL;
	return unwind_rows_find(&walk->rows, &subject->program->unwind, fde,
				subject->decoder->dwarf_frame_register, address);
}

static struct state entry_state(const struct subject *subject)
{
	struct state state;

	state_init(&state, subject->decoder, subject->function->flags & FUNCTION_GO);
	return state;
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

static struct state state_of_row(const struct subject *subject, const struct unwind_row *row)
{
	const struct decoder *decoder = subject->decoder;
	const struct value cfa = { VALUE_ENTRY_STACK,
				   decoder->link_register == REGISTER_NONE ? 8 : 0 };
	const struct value cfa_base = value_plus(cfa, -(int64_t)row->cfa_offset);
	struct state state = entry_state(subject);

	state.sp = row->cfa_register == decoder->dwarf_stack_register
			   ? cfa_base
			   : (struct value){ VALUE_ASSUMED_STACK, 0 };
	store_by_rule(&state, cfa, row->return_address, VALUE_RETURN_ADDRESS);
	store_by_rule(&state, cfa, row->frame_pointer, VALUE_CALLER_FRAME);

	if (row->frame_pointer.kind == UNWIND_AT_FRAME_POINTER) {
		/* gcc has realigned the stack, and copied the return address next to the slot. */
		const struct value record = { state.next_tag++, 0 };

		state_store(&state, record, state.fp);
		state_store(&state, value_plus(record, 8),
			    (struct value){ VALUE_RETURN_ADDRESS, 0 });
		state_point_frame(&state, decoder, record);
	} else if (row->cfa_register == decoder->dwarf_frame_register) {
		state_point_frame(&state, decoder, cfa_base);
	} else if (decoder->unwinds_from_stack && row->return_address.kind == UNWIND_AT_OFFSET &&
		   row->return_address.offset == row->frame_pointer.offset + INT64_C(8)) {
		state_point_frame(&state, decoder, value_plus(cfa, row->frame_pointer.offset));
	}
	return state;
}

bool hints_frame_appears(struct walk *walk, uint32_t from, uint32_t to, struct state *framed)
{
	const struct subject *subject = &walk->subject;
	const int frame_register = subject->decoder->dwarf_frame_register;

	if (from == to || !subject->function->fde ||
	    !unwind_may_use_register(subject->function->fde, frame_register))
		return false;

	const struct unwind_row *before = hints_unwind_row(walk, from);
	const struct unwind_row *after = hints_unwind_row(walk, to);
	if (!before || !after || before->cfa_register == frame_register ||
	    after->cfa_register != frame_register)
		return false;
	*framed = state_of_row(subject, after);
	framed->trust = TRUST_HINTED;
	return framed->frame == FRAME_COMPLETE;
}

/* Of those that fit equally well, the first wins. */
static void consider(struct choice *choice, const struct state *state, enum trust trust)
{
	if (choice->made && choice->rank == RANK_FITS)
		return;

	const enum rank rank = probe_rank(choice->walk, choice->offset, state);
	if (choice->made && rank <= choice->rank)
		return;
	choice->made = true;
	choice->rank = rank;
	choice->state = *state;
	choice->state.trust = (uint8_t)(state->trust > trust ? state->trust : trust);
	choice->state.stack_replaced = false;
}

static bool jumps_with_mark(const struct progress *progress, uint16_t marks)
{
	for (unsigned i = 0; i < progress->jump_count; i++) {
		if (state_mark(&progress->jumps[i]) & marks)
			return true;
	}
	return false;
}

struct state hints_choose_state(struct walk *walk, uint32_t offset)
{
	const struct function *function = walk->subject.function;
	struct progress *progress = &walk->progress;
	struct choice choice = { .walk = walk, .offset = offset };
	/* With neither a size nor a name, the code may belong to any other function. */
	const enum trust hinted =
		function->name || (function->flags & FUNCTION_SIZED) ? TRUST_HINTED : TRUST_BLIND;
	const bool switches_in_frame = jumps_with_mark(progress, MARK_COMPLETE);

	if (progress->has_body && !walk->careful && (function->flags & FUNCTION_SIZED)) {
		progress->assumed = true;
		choice.state = progress->body;
		choice.state.trust = TRUST_HINTED;
		return choice.state;
	}

	const struct unwind_row *row = hints_unwind_row(walk, offset);
	if (row) {
		const struct state unwound = state_of_row(&walk->subject, row);

		consider(&choice, &unwound, TRUST_HINTED);
		/* The table and a jump agree, and no other jump can lead here. */
		if (!switches_in_frame && choice.rank != RANK_MISFITS &&
		    jumps_with_mark(progress, state_mark(&unwound)))
			return choice.state;
	}
	for (unsigned i = 0; i < progress->jump_count; i++)
		consider(&choice, &progress->jumps[i], hinted);

	const bool jump_violates = !row && choice.made && choice.rank == RANK_VIOLATES;
	if (progress->has_body)
		consider(&choice, &progress->body, row ? TRUST_HINTED : TRUST_BLIND);
	if (jump_violates && choice.rank > RANK_VIOLATES && !switches_in_frame)
		flow_report(walk, &choice.state,
			    (struct fault){ .reason = REASON_UNPROVEN_PATH, .at = offset },
			    TRACE_NO_STEP);

	const struct state entry = entry_state(&walk->subject);
	/* A label that starts believable code is most likely a function without a type. */
	const bool is_label = offset == 0 && function->name && !(function->flags & FUNCTION_CALLED);
	if (!choice.made || choice.rank == RANK_MISFITS || !(function->flags & FUNCTION_SIZED))
		consider(&choice, &entry, is_label ? TRUST_HINTED : TRUST_BLIND);
	return choice.state;
}
