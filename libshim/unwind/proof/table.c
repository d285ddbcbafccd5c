#include "unwind/proof/table.h"

#include "base/sorted.h"
#include "unwind/location.h"

enum {
	STUB_SIZE = 16
};

size_t table_count(const struct table *table)
{
	return table->sframe ? table->sframe->entries.count : table->program->unwind.fdes.count;
}

static struct table_entry entry_of_fde(const struct eh_frame *unwind, const struct fde *fde)
{
	const struct cie *cie = &unwind->cies.items[fde->cie];

	return (struct table_entry){ fde->address, fde->size, fde->instructions.size,
				     cie->signal_frame, cie->has_landing_pads };
}

struct table_entry table_entry(const struct table *table, size_t index)
{
	const struct eh_frame *unwind = &table->program->unwind;

	if (!table->sframe)
		return entry_of_fde(unwind, &unwind->fdes.items[index]);

	const struct sframe_entry *entry = &table->sframe->entries.items[index];
	const struct fde *fde = eh_frame_find(unwind, entry->address);
	const struct table_entry twin = fde ? entry_of_fde(unwind, fde) : (struct table_entry){ 0 };
	return (struct table_entry){ entry->address, entry->size, entry->row_count,
				     entry->is_signal_frame || twin.is_signal_frame,
				     twin.may_have_landing_pads };
}

size_t table_count_below(const struct table *table, uint64_t address)
{
	return table->sframe ? COUNT_BELOW(&table->sframe->entries, address)
			     : COUNT_BELOW(&table->program->unwind.fdes, address);
}

size_t table_find(const struct table *table, uint64_t address)
{
	const size_t count = table_count_below(table, address + 1);
	const struct table_entry entry =
		count ? table_entry(table, count - 1) : (struct table_entry){ 0 };

	return address - entry.address < entry.size ? count - 1 : table_count(table);
}

/* The rows from `first` on describe one stub of a PLT. This writes them out for all that follow. */
static void repeat_rows(struct entry_rows *rows, size_t first, unsigned period)
{
	const size_t count = rows->list.rows.count;
	const uint64_t end = rows->entry.address + rows->entry.size;

	if (count == first || count - first > period)
		return;
	for (size_t i = first; rows->list.rows.count < count + rows->entry.size; i++) {
		struct unwind_row row = rows->list.rows.items[i];

		row.address += period;
		if (row.address >= end)
			break;
		ARRAY_PUSH(&rows->list.rows, row);
	}
}

static void expand_stub_expression(struct entry_rows *rows, const struct decoder *decoder)
{
	const size_t last = rows->list.rows.count - 1;
	struct unwind_row row = rows->list.rows.items[last];

	if (row.cfa_register != UNWIND_NO_REGISTER || !row.stub_pushed ||
	    row.address % STUB_SIZE != 0)
		return;
	row.cfa_register = decoder->dwarf_stack_register;
	row.cfa_offset = WORD_SIZE;
	rows->list.rows.items[last] = row;
	row.address += row.stub_pushed;
	row.cfa_offset += WORD_SIZE;
	row.version = UINT32_MAX - 1;
	ARRAY_PUSH(&rows->list.rows, row);
	repeat_rows(rows, last, STUB_SIZE);
}

static uint64_t mentioned_columns(const struct unwind_rows *list, const struct abi *abi)
{
	uint64_t columns = 0;

	for (size_t i = 0; i < list->others.count; i++)
		columns |= column_bit(abi_column_of_dwarf(abi, list->others.items[i].column));
	for (size_t i = 0; i < list->rows.count; i++) {
		if (list->rows.items[i].frame_pointer.kind != UNWIND_UNCHANGED)
			return columns | column_bit(abi->decoder->frame_register);
	}
	return columns;
}

void table_load(const struct table *table, size_t index, struct entry_rows *rows)
{
	const struct abi *abi = abi_for(table->program->image->arch);
	const struct decoder *decoder = abi->decoder;
	const struct eh_frame *unwind = &table->program->unwind;

	rows->entry = table_entry(table, index);
	if (table->sframe) {
		const struct sframe_entry *entry = &table->sframe->entries.items[index];

		sframe_load_rows(&rows->list, entry, decoder->dwarf_stack_register,
				 decoder->dwarf_frame_register);
		rows->described = column_bit(decoder->frame_register);
		rows->return_register = decoder->link_register;
	} else {
		const struct fde *fde = &unwind->fdes.items[index];

		rows->list.keeps_others = true;
		unwind_rows_load(&rows->list, unwind, fde, decoder->dwarf_frame_register);
		rows->described = abi->preserved;
		rows->return_register = decoder_register_of_dwarf(
			decoder, (int64_t)unwind->cies.items[fde->cie].return_column);
	}
	rows->mentioned = mentioned_columns(&rows->list, abi);
}

void table_expand_stubs(const struct table *table, size_t index, struct entry_rows *rows)
{
	if (table->sframe)
		repeat_rows(rows, 0, table->sframe->entries.items[index].repeat_size);
	else if (!rows->list.trouble)
		expand_stub_expression(rows, table->program->decoder);
}
