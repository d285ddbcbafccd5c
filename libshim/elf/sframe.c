#include "elf/sframe.h"

#include <stdlib.h>

#include "base/reader.h"

enum {
	MAGIC = 0xdee2,
	HEADER_SIZE = 28,
	FLAG_SORTED = 0x1,
	FLAG_FROM_FIELD = 0x4,
	ENTRY_REPEATS = 0x10,
	ENTRY_SIGNAL_FRAME = 0x80,
	FIRST_REPEAT_SIZE = 16, /* version 1 does not state it */
	WIDEST_CODE = 2,        /* widths are coded as 0, 1 and 2, for 1, 2 and 4 bytes */
};

static const struct layout {
	unsigned entry_size;
	unsigned start_size;
	bool count_precedes_rows;
} layouts[] = { [1] = { 17, 4, false }, [2] = { 20, 4, false }, [3] = { 16, 8, true } };

struct piece {
	const struct layout *layout;
	struct bytes entries;
	struct bytes rows;
	uint64_t rows_left;
	int8_t fixed_return_offset;
	bool from_field;
};

uint8_t sframe_version(struct bytes bytes)
{
	return bytes.size >= HEADER_SIZE && load_u16(bytes.data) == MAGIC ? bytes.data[2] : 0;
}

bool sframe_claims_sorted(struct bytes bytes)
{
	return sframe_version(bytes) != 0 && (bytes.data[3] & FLAG_SORTED);
}

static bool read_header(struct piece *piece, struct bytes bytes, struct error *error)
{
	const uint8_t version = sframe_version(bytes);

	if (version == 0)
		return FAIL(error, "it has no valid header");
	if (version >= ARRAY_SIZE(layouts))
		return FAIL(error, "its version is %u, and only 1 to 3 are known", version);

	const uint8_t *header = bytes.data;
	const struct bytes body = bytes_from(bytes, HEADER_SIZE + (uint64_t)header[7]);
	*piece = (struct piece){
		.layout = &layouts[version],
		.entries =
			bytes_slice(body, load_u32(header + 20),
				    (uint64_t)load_u32(header + 8) * layouts[version].entry_size),
		.rows = bytes_slice(body, load_u32(header + 24), load_u32(header + 16)),
		.rows_left = load_u32(header + 12),
		.fixed_return_offset = (int8_t)header[6],
		.from_field = (header[3] & FLAG_FROM_FIELD) != 0,
	};
	if (!piece->entries.data || !piece->rows.data)
		return FAIL(error, "its entries or rows lie past its end");
	/* Entries may share rows, so only this keeps the work linear in the size. */
	if (piece->rows_left > piece->rows.size)
		return FAIL(error, "its header counts more rows than fit");
	return true;
}

static bool skip_rows(struct reader *rows, uint32_t count, unsigned address_code)
{
	for (uint32_t i = 0; i < count && !rows->failed; i++) {
		reader_take(rows, 1U << address_code);

		const uint64_t info = reader_number(rows, 1);
		const uint64_t word_code = info >> 5 & 3;
		rows->failed |= word_code > WIDEST_CODE;
		reader_take(rows, (info >> 1 & 0xf) << word_code);
	}
	return !rows->failed;
}

static bool read_entry(struct sframe *table, struct piece *piece, struct reader fields,
		       uint64_t base)
{
	const struct layout *layout = piece->layout;
	const int64_t start =
		sign_extend(reader_number(&fields, layout->start_size), 8 * layout->start_size);
	const uint32_t size = (uint32_t)reader_number(&fields, 4);
	struct reader rows = { .bytes = bytes_from(piece->rows, reader_number(&fields, 4)) };
	struct reader *attributes = layout->count_precedes_rows ? &rows : &fields;
	const uint32_t count =
		(uint32_t)reader_number(attributes, layout->count_precedes_rows ? 2 : 4);
	const uint64_t info = reader_number(attributes, 1);
	const uint64_t type = layout->count_precedes_rows ? reader_number(attributes, 1) & 0x1f : 0;
	const uint64_t repeat_size =
		layout == &layouts[1] ? FIRST_REPEAT_SIZE : reader_number(attributes, 1);
	const struct bytes row_bytes = bytes_from(rows.bytes, rows.offset);
	const unsigned address_code = info & 0xf;

	if (count > piece->rows_left || address_code > WIDEST_CODE ||
	    !skip_rows(&rows, count, address_code))
		return false;
	piece->rows_left -= count;
	ARRAY_PUSH(&table->entries,
		   (struct sframe_entry){
			   .address = base + (uint64_t)start,
			   .size = size,
			   .row_count = count,
			   .rows = row_bytes,
			   .address_size = (uint8_t)(1U << address_code),
			   .repeat_size = info & ENTRY_REPEATS ? (uint8_t)repeat_size : 0,
			   .fixed_return_offset = piece->fixed_return_offset,
			   .is_flexible = type != 0,
			   .is_signal_frame =
				   layout->count_precedes_rows && (info & ENTRY_SIGNAL_FRAME),
		   });
	return true;
}

static size_t end_within(struct bytes whole, struct bytes part)
{
	return (size_t)(part.data - whole.data) + part.size;
}

static bool read_piece(struct sframe *table, struct sframe_source source, size_t *offset,
		       struct error *error)
{
	struct piece piece;

	if (!read_header(&piece, bytes_from(source.bytes, *offset), error))
		return false;

	const unsigned step = piece.layout->entry_size;
	for (size_t at = 0; at < piece.entries.size; at += step) {
		const struct bytes fields = bytes_slice(piece.entries, at, step);
		const size_t field = (size_t)(fields.data - source.bytes.data);
		const bool from_field = piece.from_field || source.as_assembled;

		if (!read_entry(table, &piece, (struct reader){ .bytes = fields },
				source.address + (from_field ? field : *offset)))
			return FAIL(error, "entry %zu has invalid rows", table->entries.count);
	}

	const size_t entries_end = end_within(source.bytes, piece.entries);
	const size_t rows_end = end_within(source.bytes, piece.rows);
	*offset = entries_end > rows_end ? entries_end : rows_end;
	table->piece_count++;
	return true;
}

bool sframe_parse(struct sframe *table, struct sframe_source source, struct error *error)
{
	size_t offset = 0;

	*table = (struct sframe){ .version = sframe_version(source.bytes),
				  .claims_sorted = sframe_claims_sorted(source.bytes) };
	do {
		if (!read_piece(table, source, &offset, error))
			return false;
		while (offset < source.bytes.size && source.bytes.data[offset] == 0)
			offset++;
		/* Where bfd's merged table is shorter than its section, the rest is left over. */
	} while (offset < source.bytes.size &&
		 (source.as_assembled || sframe_version(bytes_from(source.bytes, offset)) != 0));
	table->abi = source.bytes.data[4];
	return true;
}

void sframe_clear(struct sframe *table)
{
	free(table->entries.items);
	*table = (struct sframe){ 0 };
}

/* The words that follow a row's address and its info byte. */
struct words {
	struct reader reader;
	unsigned size;
};

static int32_t next_word(struct words *words)
{
	return (int32_t)sign_extend(reader_number(&words->reader, words->size), 8 * words->size);
}

static struct unwind_rule slot_at(int32_t offset)
{
	return (struct unwind_rule){ .kind = offset ? UNWIND_AT_OFFSET : UNWIND_UNCHANGED,
				     .offset = offset };
}

/* A word that says from where to count and whether to load, and an offset. 0 alone is no rule. */
static struct unwind_rule read_flexible_rule(struct words *words, struct unwind_rule otherwise)
{
	static const enum unwind_rule_kind kinds[] = { UNWIND_OTHER, UNWIND_IN_REGISTER,
						       UNWIND_AT_OFFSET, UNWIND_AT_REGISTER };
	const uint32_t control = (uint32_t)next_word(words);

	return control ? (struct unwind_rule){ kinds[control & 3], next_word(words),
					       (int16_t)(control >> 3 & 0x1f), 0 }
		       : otherwise;
}

static void read_flexible_row(struct unwind_row *row, struct words *words)
{
	const struct unwind_rule cfa = read_flexible_rule(words, slot_at(0));

	row->cfa_register = cfa.kind == UNWIND_IN_REGISTER ? cfa.reg : UNWIND_NO_REGISTER;
	row->cfa_offset = cfa.offset;
	row->stored_cfa = (struct unwind_stored_cfa){ cfa.kind == UNWIND_AT_REGISTER, cfa.reg,
						      cfa.offset, 0 };
	row->return_address = read_flexible_rule(words, row->return_address);
	row->frame_pointer = read_flexible_rule(words, slot_at(0));
}

void sframe_load_rows(struct unwind_rows *rows, const struct sframe_entry *entry,
		      int stack_register, int frame_register)
{
	struct reader reader = { .bytes = entry->rows };

	rows->trouble = UNWIND_READABLE;
	rows->rows.count = 0;
	for (uint32_t i = 0; i < entry->row_count; i++) {
		const uint64_t offset = reader_number(&reader, entry->address_size);
		const uint64_t info = reader_number(&reader, 1);
		struct words words = { .size = 1U << (info >> 5 & 3) };
		struct unwind_row row = { .address = entry->address + offset,
					  .cfa_register =
						  info & 1 ? stack_register : frame_register,
					  .return_address = slot_at(entry->fixed_return_offset),
					  .version = i,
					  .is_signed = info >> 7 };

		words.reader.bytes = reader_take(&reader, (info >> 1 & 0xf) * words.size);
		if (words.reader.bytes.size == 0) {
			row.return_address.kind = UNWIND_UNDEFINED;
		} else if (entry->is_flexible) {
			read_flexible_row(&row, &words);
		} else {
			row.cfa_offset = next_word(&words);
			if (!entry->fixed_return_offset)
				row.return_address = slot_at(next_word(&words));
			row.frame_pointer = slot_at(next_word(&words));
		}
		ARRAY_PUSH(&rows->rows, row);
	}
}
