#include "unwind/layout_row.h"

static struct location location_of_slot(const struct program *program, struct location cfa,
					int32_t offset, unsigned own_register)
{
	const int64_t sum = (int64_t)cfa.offset + offset;

	if (cfa.kind != LOCATION_SUM)
		return location_from(LOCATION_MEMORY, REGISTER_CALLER_STACK, offset);
	/* A row goes on describing a slot after it has been popped. */
	if (cfa.reg == program->decoder->stack_register && sum < 0)
		return location_from(LOCATION_SUM, own_register, 0);
	return location_from(LOCATION_MEMORY, cfa.reg, sum);
}

static struct location location_of_rule(const struct program *program, struct location cfa,
					struct unwind_rule rule, unsigned own_register)
{
	switch (rule.kind) {
	case UNWIND_UNCHANGED:
		return location_from(LOCATION_SUM, own_register, 0);
	case UNWIND_IN_REGISTER:
		return location_from(LOCATION_SUM,
				     decoder_register_of_dwarf(program->decoder, rule.reg), 0);
	case UNWIND_AT_REGISTER:
		return location_from(LOCATION_MEMORY,
				     decoder_register_of_dwarf(program->decoder, rule.reg),
				     rule.offset);
	case UNWIND_AT_OFFSET:
		return location_of_slot(program, cfa, rule.offset, own_register);
	default:
		return (struct location){ .kind = LOCATION_UNKNOWN };
	}
}

static enum frame_record record_of(const struct layout *layout, const struct decoder *decoder)
{
	const struct location frame = layout->caller_frame;
	const struct location address = layout->return_address;

	if (frame.kind != LOCATION_MEMORY || address.kind != LOCATION_MEMORY ||
	    frame.reg != address.reg || address.offset != (int64_t)frame.offset + WORD_SIZE)
		return RECORD_ABSENT;
	if (frame.reg == decoder->frame_register)
		return frame.offset == decoder->record_offset ? RECORD_PRESENT : RECORD_ABSENT;
	return decoder->unwinds_from_stack ? RECORD_POSSIBLE : RECORD_ABSENT;
}

static struct location from_register(struct location cfa, struct location location)
{
	if (location.kind != LOCATION_MEMORY || location.reg != REGISTER_CALLER_STACK ||
	    cfa.kind != LOCATION_SUM)
		return location;
	return location_from(LOCATION_MEMORY, cfa.reg, (int64_t)cfa.offset + location.offset);
}

struct layout layout_of_step(const struct decoder *decoder, const struct proof_step *step)
{
	const struct location cfa = step->columns[SHOWN_CFA].truth;
	struct layout layout = {
		.return_address = from_register(cfa, step->columns[SHOWN_RETURN].truth),
		.caller_frame = from_register(cfa, step->columns[SHOWN_FRAME].truth),
		.caller_stack = cfa,
	};

	layout.record = record_of(&layout, decoder);
	return layout;
}

struct layout layout_of_row(const struct program *program, struct unwind_rows *rows,
			    uint64_t address)
{
	const struct decoder *decoder = program->decoder;
	const struct fde *fde = eh_frame_find(&program->unwind, address);
	const struct unwind_row *row =
		fde ? unwind_rows_find(rows, &program->unwind, fde, decoder->dwarf_frame_register,
				       address)
		    : NULL;

	if (!row || row->return_address.kind == UNWIND_UNDEFINED)
		return (struct layout){ .record = RECORD_UNKNOWN };

	const struct cie *cie = &program->unwind.cies.items[fde->cie];
	const struct location cfa = location_of_cfa(decoder, row);
	struct layout layout = {
		.return_address = location_of_rule(
			program, cfa, row->return_address,
			decoder_register_of_dwarf(program->decoder, (int64_t)cie->return_column)),
		.caller_frame =
			location_of_rule(program, cfa, row->frame_pointer, decoder->frame_register),
		.caller_stack = cfa,
		.is_signal_frame = cie->signal_frame,
	};

	/* gcc has realigned the stack. It leaves that rule standing through the epilogue. */
	if (row->frame_pointer.kind == UNWIND_AT_FRAME_POINTER && cfa.kind != LOCATION_SUM)
		return layout_of_record(decoder, cfa);
	layout.record = record_of(&layout, decoder);
	return layout;
}
