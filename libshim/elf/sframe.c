#include "elf/sframe.h"

#include <stdlib.h>

#include "base/reader.h"

enum {
	MAGIC = 0xdee2,
	HEADER_SIZE = 28,
	FLAG_SORTED = 0x1,
	FLAG_FROM_FIELD = 0x4,
	WIDEST_CODE = 2, /* widths are coded as 0, 1 and 2, for 1, 2 and 4 bytes */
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
	const unsigned address_code = reader_number(attributes, 1) & 0xf;

	if (layout->count_precedes_rows)
		reader_take(&rows, 2);
	if (count > piece->rows_left || address_code > WIDEST_CODE ||
	    !skip_rows(&rows, count, address_code))
		return false;
	piece->rows_left -= count;
	ARRAY_PUSH(&table->entries, (struct sframe_entry){ base + (uint64_t)start, size, count });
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
