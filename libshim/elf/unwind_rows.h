/*
 * The rows of one FDE: for the stack, the frame register, the return address and, on request, the
 * other registers.
 * libdw runs an FDE from its start for every look-up, which is quadratic in a large function.
 */
#pragma once

#include <stdint.h>

#include "elf/eh_frame.h"

enum unwind_rule_kind {
	UNWIND_UNCHANGED,
	UNWIND_UNDEFINED,
	UNWIND_AT_OFFSET,        /* saved at CFA + offset */
	UNWIND_AT_FRAME_POINTER, /* saved where the frame register points: a realigned stack */
	UNWIND_AT_REGISTER,      /* saved at reg + offset, as in a signal's frame */
	UNWIND_IN_REGISTER,
	UNWIND_OTHER,
};

struct unwind_rule {
	enum unwind_rule_kind kind;
	int32_t offset;
	int16_t reg;
	uint8_t column; /* only in `others` */
};

/* The one kind of expression for a CFA that is understood: [reg + offset] + addend. */
struct unwind_stored_cfa {
	bool is_valid;
	int16_t reg;
	int32_t offset;
	int32_t addend;
};

enum {
	UNWIND_NO_REGISTER = -1
};

struct unwind_row {
	uint64_t address;
	int cfa_register; /* UNWIND_NO_REGISTER if the CFA is an expression */
	int32_t cfa_offset;
	struct unwind_stored_cfa stored_cfa;
	struct unwind_rule frame_pointer;
	struct unwind_rule return_address;
	uint32_t first_other;
	uint32_t version; /* rows of one FDE that share it say the same */
	uint8_t other_count;
	uint8_t stub_pushed; /* in a PLT: from this offset in each stub, the CFA is rsp+16 */
	bool is_signed;      /* the return address has a signature */
};

enum unwind_trouble {
	UNWIND_READABLE,
	UNWIND_UNKNOWN_OPCODE,
	UNWIND_TOO_LONG,
	UNWIND_DAMAGED,
};

/* Holds one FDE's rows at a time, and keeps its memory for the next. Starts zeroed. */
struct unwind_rows {
	bool keeps_others;
	enum unwind_trouble trouble; /* with any, there are no rows */
	const struct fde *fde;
	ARRAY_OF(struct unwind_row) rows;
	ARRAY_OF(struct unwind_row) remembered;
	ARRAY_OF(struct unwind_rule) others; /* none is UNWIND_UNCHANGED */
};

void unwind_rows_load(struct unwind_rows *rows, const struct eh_frame *table, const struct fde *fde,
		      int frame_register);

/* The row for `address`, which `fde` covers; NULL if the rows are damaged. */
const struct unwind_row *unwind_rows_find(struct unwind_rows *rows, const struct eh_frame *table,
					  const struct fde *fde, int frame_register,
					  uint64_t address);

/* True if the FDE's first row is sure to be the one that its CIE describes. It reads no rows. */
bool unwind_starts_as_its_cie(const struct fde *fde);

/* True if its rows never change, as for a leaf, or for assembly that describes nothing. */
bool unwind_is_blank(const struct fde *fde);

/* False if the FDE is sure never to define its CFA anew by `reg`. It reads no rows. */
bool unwind_may_use_register(const struct fde *fde, int reg);

/* The same, for saving `reg` in the usual way. */
bool unwind_may_save_register(const struct fde *fde, int reg);

void unwind_rows_clear(struct unwind_rows *rows);
