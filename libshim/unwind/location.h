/*
 * A layout says where a function keeps what its caller needs, at one instruction: the return
 * address, the frame register and the stack pointer.
 */
#pragma once

#include "decode/decoder.h"
#include "elf/unwind_rows.h"

enum location_kind {
	LOCATION_UNKNOWN,
	LOCATION_SUM,    /* the value is reg + offset */
	LOCATION_MEMORY, /* it is [reg + offset] + addend */
};

enum {
	/* Stands for the value of the layout's own `caller_stack`. */
	REGISTER_CALLER_STACK = REGISTER_TEMPORARY,
	WORD_SIZE = 8,
};

struct location {
	uint8_t kind;
	uint8_t reg; /* as the decoder numbers it, or REGISTER_CALLER_STACK */
	int32_t offset;
	int32_t addend;
};

/* Whether the frame register points at this function's own frame record. */
enum frame_record {
	RECORD_UNKNOWN,
	RECORD_PRESENT,
	RECORD_ABSENT,
	/* The two words lie side by side, and the unwind row does not say what points at them. */
	RECORD_POSSIBLE,
};

struct layout {
	enum frame_record record;
	struct location return_address;
	struct location caller_frame;
	struct location caller_stack;
	bool is_signal_frame; /* its "return address" is that of the interrupted instruction */
};

/* Unknown for REGISTER_NONE. */
static inline struct location location_from(enum location_kind kind, unsigned reg, int64_t offset)
{
	return reg < REGISTER_NONE
		       ? (struct location){ (uint8_t)kind, (uint8_t)reg, (int32_t)offset, 0 }
		       : (struct location){ .kind = LOCATION_UNKNOWN };
}

static inline struct location location_of_cfa(const struct decoder *decoder,
					      const struct unwind_row *row)
{
	const struct unwind_stored_cfa stored = row->stored_cfa;

	if (row->cfa_register != UNWIND_NO_REGISTER || !stored.is_valid)
		return location_from(LOCATION_SUM,
				     decoder_register_of_dwarf(decoder, row->cfa_register),
				     row->cfa_offset);

	struct location location = location_from(
		LOCATION_MEMORY, decoder_register_of_dwarf(decoder, stored.reg), stored.offset);
	location.addend = stored.addend;
	return location;
}

static inline struct layout layout_of_record(const struct decoder *decoder,
					     struct location caller_stack)
{
	const unsigned frame = decoder->frame_register;

	return (struct layout){
		.record = RECORD_PRESENT,
		.return_address =
			location_from(LOCATION_MEMORY, frame, decoder->record_offset + WORD_SIZE),
		.caller_frame = location_from(LOCATION_MEMORY, frame, decoder->record_offset),
		.caller_stack = caller_stack,
	};
}
