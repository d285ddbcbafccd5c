#include "elf/unwind_rows.h"

#include <dwarf.h>
#include <stdlib.h>

#include "base/sorted.h"

enum {
	/* Three opcodes keep an operand in their low bits. */
	PACKED_OPCODE = 0xc0,
	PACKED_OPERAND = 0x3f,
	LONGEST_SEARCH = 1024,
	/* Each row may copy all its rules, so these bound the memory. */
	OTHER_COLUMNS = 128,
	MOST_OTHERS = 1 << 23,
};

enum action {
	UNKNOWN_OPCODE,
	IGNORE,
	ADVANCE,
	DEFINE_CFA,
	COMPUTE_CFA,
	SAVE_AT_OFFSET,
	SAVE_BY_EXPRESSION,
	SAVE_IN_REGISTER,
	SAVE_OTHERWISE,
	KEEP,
	UNDEFINE,
	RESTORE,
	REMEMBER_ROW,
	RECALL_ROW,
	NEGATE_SIGNING,
};

enum operand {
	NO_OPERAND,
	FIXED_1 = 1,
	FIXED_2 = 2,
	FIXED_4 = 4,
	PACKED,
	UNSIGNED,
	FACTORED,
	SIGNED_FACTORED,
	BLOCK,
};

static const struct opcode {
	enum action action;
	enum operand reg;
	enum operand value;
} opcodes[PACKED_OPCODE + 1] = {
	[DW_CFA_advance_loc] = { ADVANCE, NO_OPERAND, PACKED },
	[DW_CFA_offset] = { SAVE_AT_OFFSET, PACKED, FACTORED },
	[DW_CFA_restore] = { RESTORE, PACKED, NO_OPERAND },
	[DW_CFA_nop] = { IGNORE, NO_OPERAND, NO_OPERAND },
	[DW_CFA_advance_loc1] = { ADVANCE, NO_OPERAND, FIXED_1 },
	[DW_CFA_advance_loc2] = { ADVANCE, NO_OPERAND, FIXED_2 },
	[DW_CFA_advance_loc4] = { ADVANCE, NO_OPERAND, FIXED_4 },
	[DW_CFA_offset_extended] = { SAVE_AT_OFFSET, UNSIGNED, FACTORED },
	[DW_CFA_offset_extended_sf] = { SAVE_AT_OFFSET, UNSIGNED, SIGNED_FACTORED },
	[DW_CFA_restore_extended] = { RESTORE, UNSIGNED, NO_OPERAND },
	[DW_CFA_undefined] = { UNDEFINE, UNSIGNED, NO_OPERAND },
	[DW_CFA_same_value] = { KEEP, UNSIGNED, NO_OPERAND },
	[DW_CFA_register] = { SAVE_IN_REGISTER, UNSIGNED, UNSIGNED },
	[DW_CFA_remember_state] = { REMEMBER_ROW, NO_OPERAND, NO_OPERAND },
	[DW_CFA_restore_state] = { RECALL_ROW, NO_OPERAND, NO_OPERAND },
	[DW_CFA_def_cfa] = { DEFINE_CFA, UNSIGNED, UNSIGNED },
	[DW_CFA_def_cfa_sf] = { DEFINE_CFA, UNSIGNED, SIGNED_FACTORED },
	[DW_CFA_def_cfa_register] = { DEFINE_CFA, UNSIGNED, NO_OPERAND },
	[DW_CFA_def_cfa_offset] = { DEFINE_CFA, NO_OPERAND, UNSIGNED },
	[DW_CFA_def_cfa_offset_sf] = { DEFINE_CFA, NO_OPERAND, SIGNED_FACTORED },
	[DW_CFA_def_cfa_expression] = { COMPUTE_CFA, NO_OPERAND, BLOCK },
	[DW_CFA_expression] = { SAVE_BY_EXPRESSION, UNSIGNED, BLOCK },
	[DW_CFA_val_offset] = { SAVE_OTHERWISE, UNSIGNED, FACTORED },
	[DW_CFA_val_offset_sf] = { SAVE_OTHERWISE, UNSIGNED, SIGNED_FACTORED },
	[DW_CFA_val_expression] = { SAVE_OTHERWISE, UNSIGNED, BLOCK },
	[DW_CFA_GNU_window_save] = { NEGATE_SIGNING, NO_OPERAND, NO_OPERAND },
	[DW_CFA_GNU_args_size] = { IGNORE, NO_OPERAND, UNSIGNED },
};

struct machine {
	struct unwind_rows *rows;
	const struct cie *cie;
	int frame_register;
	struct unwind_row row;
	struct unwind_row initial;
	struct reader reader;
	struct bytes block;   /* the latest BLOCK operand */
	size_t shared_others; /* so many belong to rows that are finished */
	uint32_t versions;
};

static const struct opcode *opcode_of(uint8_t byte)
{
	return &opcodes[byte & PACKED_OPCODE ? byte & PACKED_OPCODE : byte];
}

static inline uint64_t read_operand(struct machine *machine, enum operand operand,
				    uint8_t opcode_byte)
{
	struct reader *reader = &machine->reader;

	switch (operand) {
	case NO_OPERAND:
		return 0;
	case PACKED:
		return opcode_byte & PACKED_OPERAND;
	case UNSIGNED:
		return reader_leb128(reader, false);
	case FACTORED:
	case SIGNED_FACTORED:
		return reader_leb128(reader, operand == SIGNED_FACTORED) *
		       (uint64_t)machine->cie->data_factor;
	case BLOCK:
		machine->block = reader_take(reader, reader_leb128(reader, false));
		return 0;
	default:
		return reader_number(reader, operand);
	}
}

/* Reads DW_OP_bregN and its offset. */
static struct unwind_rule read_base(struct reader *reader)
{
	const uint64_t reg = reader_number(reader, 1) - DW_OP_breg0;
	const int32_t offset = (int32_t)reader_leb128(reader, true);

	reader->failed |= reg > DW_OP_breg31 - DW_OP_breg0;
	return (struct unwind_rule){ UNWIND_AT_REGISTER, offset, (int16_t)reg, 0 };
}

static struct unwind_rule rule_of_expression(const struct machine *machine)
{
	struct reader reader = { .bytes = machine->block };
	struct unwind_rule rule = read_base(&reader);

	if (reader.failed || reader_has_more(&reader))
		rule.kind = UNWIND_OTHER;
	else if (rule.reg == machine->frame_register && rule.offset == 0)
		rule.kind = UNWIND_AT_FRAME_POINTER;
	return rule;
}

static struct unwind_stored_cfa cfa_of_expression(struct bytes expression)
{
	struct reader reader = { .bytes = expression };
	const struct unwind_rule base = read_base(&reader);
	struct unwind_stored_cfa cfa = { .reg = base.reg, .offset = base.offset };

	reader.failed |= reader_number(&reader, 1) != DW_OP_deref;
	if (reader_has_more(&reader)) {
		reader.failed |= reader_number(&reader, 1) != DW_OP_plus_uconst;
		cfa.addend = (int32_t)reader_leb128(&reader, false);
	}
	cfa.is_valid = !reader.failed && !reader_has_more(&reader);
	return cfa;
}

/* GNU ld's rsp + 8 + ((rip & 15) >= N) * 8. Returns N, or 0 for another expression. */
static uint8_t stub_pushed_of(struct bytes expression)
{
	const bool matches = expression.size == 11 &&
			     memcmp(expression.data, "\x77\x08\x80\x00\x3f\x1a", 6) == 0 &&
			     (expression.data[6] & 0xf0) == DW_OP_lit0 &&
			     memcmp(expression.data + 7, "\x2a\x33\x24\x22", 4) == 0;

	return matches ? expression.data[6] & 0x0f : 0;
}

static struct unwind_rule rule_of(const struct machine *machine, enum action action, uint64_t value)
{
	static const enum unwind_rule_kind kinds[] = {
		[SAVE_AT_OFFSET] = UNWIND_AT_OFFSET, [SAVE_IN_REGISTER] = UNWIND_IN_REGISTER,
		[SAVE_OTHERWISE] = UNWIND_OTHER,     [KEEP] = UNWIND_UNCHANGED,
		[UNDEFINE] = UNWIND_UNDEFINED,
	};

	if (action == SAVE_BY_EXPRESSION)
		return rule_of_expression(machine);
	return (struct unwind_rule){ kinds[action], action == SAVE_AT_OFFSET ? (int32_t)value : 0,
				     (int16_t)(value & INT16_MAX), 0 };
}

/* Where `row` has its rule for the column; past its rules if it has none. */
static size_t find_other(const struct unwind_rows *rows, const struct unwind_row *row,
			 uint64_t column)
{
	size_t i = row->first_other;

	while (i < row->first_other + row->other_count && rows->others.items[i].column != column)
		i++;
	return i;
}

static struct unwind_rule initial_other(const struct machine *machine, uint64_t column)
{
	const size_t i = find_other(machine->rows, &machine->initial, column);

	return i < machine->initial.first_other + machine->initial.other_count
		       ? machine->rows->others.items[i]
		       : (struct unwind_rule){ .kind = UNWIND_UNCHANGED };
}

static void set_other(struct machine *machine, uint64_t column, struct unwind_rule rule)
{
	struct unwind_rows *rows = machine->rows;
	struct unwind_row *row = &machine->row;

	ARRAY_RESERVE(&rows->others, rows->others.count + row->other_count + 1);
	if (row->first_other < machine->shared_others) {
		memcpy(rows->others.items + rows->others.count,
		       rows->others.items + row->first_other, row->other_count * sizeof(rule));
		row->first_other = (uint32_t)rows->others.count;
	}

	const size_t i = find_other(rows, row, column);
	rule.column = (uint8_t)column;
	if (i == row->first_other + row->other_count)
		row->other_count++;
	rows->others.items[i] = rule;
	if (rule.kind == UNWIND_UNCHANGED)
		rows->others.items[i] = rows->others.items[row->first_other + --row->other_count];
	rows->others.count = row->first_other + row->other_count;
}

/* The row is about to be copied, so its list of other rules must not change any more. */
static struct unwind_row share_row(struct machine *machine)
{
	machine->shared_others = machine->rows->others.count;
	return machine->row;
}

static void set_rule(struct machine *machine, enum action action, uint64_t reg, uint64_t value)
{
	if (reg == (uint64_t)machine->frame_register)
		machine->row.frame_pointer = action == RESTORE ? machine->initial.frame_pointer
							       : rule_of(machine, action, value);
	else if (reg == machine->cie->return_column)
		machine->row.return_address = action == RESTORE ? machine->initial.return_address
								: rule_of(machine, action, value);
	else if (machine->rows->keeps_others && reg < OTHER_COLUMNS)
		set_other(machine, reg,
			  action == RESTORE ? initial_other(machine, reg)
					    : rule_of(machine, action, value));
}

static bool recall_row(struct machine *machine)
{
	const uint64_t address = machine->row.address;

	if (machine->rows->remembered.count == 0)
		return false;
	machine->row = machine->rows->remembered.items[--machine->rows->remembered.count];
	machine->row.address = address;
	/* The rules that it replaces were not shared, and the next ones start where they did. */
	machine->rows->others.count = machine->shared_others;
	return true;
}

static enum unwind_trouble step(struct machine *machine)
{
	const uint8_t byte = (uint8_t)reader_number(&machine->reader, 1);
	const struct opcode *opcode = opcode_of(byte);
	const uint64_t reg = read_operand(machine, opcode->reg, byte);
	const uint64_t value = read_operand(machine, opcode->value, byte);

	switch (opcode->action) {
	case UNKNOWN_OPCODE:
		return UNWIND_UNKNOWN_OPCODE;
	case IGNORE:
		return UNWIND_READABLE;
	case ADVANCE:
		ARRAY_PUSH(&machine->rows->rows, share_row(machine));
		machine->row.address += value * machine->cie->code_factor;
		return UNWIND_READABLE;
	case DEFINE_CFA:
		if (opcode->reg != NO_OPERAND)
			machine->row.cfa_register = (int)(reg & INT16_MAX);
		if (opcode->value != NO_OPERAND)
			machine->row.cfa_offset = (int32_t)value;
		break;
	case COMPUTE_CFA:
		machine->row.cfa_register = UNWIND_NO_REGISTER;
		machine->row.stored_cfa = cfa_of_expression(machine->block);
		machine->row.stub_pushed = stub_pushed_of(machine->block);
		break;
	case REMEMBER_ROW:
		ARRAY_PUSH(&machine->rows->remembered, share_row(machine));
		return UNWIND_READABLE;
	case RECALL_ROW:
		return recall_row(machine) ? UNWIND_READABLE : UNWIND_DAMAGED;
	case NEGATE_SIGNING:
		machine->row.is_signed = !machine->row.is_signed;
		break;
	default:
		set_rule(machine, opcode->action, reg, value);
	}
	machine->row.version = ++machine->versions;
	return machine->rows->others.count < MOST_OTHERS ? UNWIND_READABLE : UNWIND_TOO_LONG;
}

static enum unwind_trouble run(struct machine *machine, struct bytes instructions)
{
	enum unwind_trouble trouble = UNWIND_READABLE;

	machine->reader = (struct reader){ .bytes = instructions };
	while (!trouble && reader_has_more(&machine->reader))
		trouble = step(machine);
	return machine->reader.failed ? UNWIND_DAMAGED : trouble;
}

void unwind_rows_load(struct unwind_rows *rows, const struct eh_frame *table, const struct fde *fde,
		      int frame_register)
{
	struct machine machine = {
		.rows = rows,
		.cie = &table->cies.items[fde->cie],
		.frame_register = frame_register,
		.row = { .address = fde->address, .cfa_register = UNWIND_NO_REGISTER },
	};

	rows->fde = fde;
	rows->rows.count = 0;
	rows->remembered.count = 0;
	rows->others.count = 0;
	rows->trouble = run(&machine, machine.cie->instructions);
	machine.initial = share_row(&machine);
	if (!rows->trouble)
		rows->trouble = run(&machine, fde->instructions);
	if (rows->trouble)
		rows->rows.count = 0;
	else
		ARRAY_PUSH(&rows->rows, machine.row);
}

const struct unwind_row *unwind_rows_find(struct unwind_rows *rows, const struct eh_frame *table,
					  const struct fde *fde, int frame_register,
					  uint64_t address)
{
	if (rows->fde != fde)
		unwind_rows_load(rows, table, fde, frame_register);

	const size_t count = COUNT_BELOW(&rows->rows, address + 1);
	return count ? &rows->rows.items[count - 1] : NULL;
}

bool unwind_starts_as_its_cie(const struct fde *fde)
{
	return fde->instructions.size == 0 || fde->instructions.data[0] == DW_CFA_nop ||
	       opcode_of(fde->instructions.data[0])->action == ADVANCE;
}

bool unwind_is_blank(const struct fde *fde)
{
	size_t count = 0;

	while (count < fde->instructions.size && fde->instructions.data[count] == DW_CFA_nop)
		count++;
	return count == fde->instructions.size;
}

bool unwind_may_use_register(const struct fde *fde, int reg)
{
	const struct bytes program = fde->instructions;

	/* A long one may be shared by many functions, and its rows are kept. */
	if (program.size > LONGEST_SEARCH)
		return true;
	for (size_t i = 1; i < program.size; i++) {
		const uint8_t *found = memchr(program.data + i, reg, program.size - i);

		if (!found)
			break;
		if (opcode_of(found[-1])->action == DEFINE_CFA)
			return true;
		i = (size_t)(found - program.data);
	}
	return false;
}

bool unwind_may_save_register(const struct fde *fde, int reg)
{
	return fde->instructions.size > LONGEST_SEARCH ||
	       (fde->instructions.size != 0 &&
		memchr(fde->instructions.data, DW_CFA_offset | reg, fde->instructions.size));
}

void unwind_rows_clear(struct unwind_rows *rows)
{
	free(rows->rows.items);
	free(rows->remembered.items);
	free(rows->others.items);
	*rows = (struct unwind_rows){ 0 };
}
