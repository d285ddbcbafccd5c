/* Reads untrusted bytes in order. Past their end it yields zeros and sets `failed`. */
#pragma once

#include "base/bytes.h"

struct reader {
	struct bytes bytes;
	size_t offset;
	bool failed;
};

static inline bool reader_has_more(const struct reader *reader)
{
	return !reader->failed && reader->offset < reader->bytes.size;
}

static inline struct bytes reader_take(struct reader *reader, uint64_t size)
{
	const struct bytes taken = bytes_slice(reader->bytes, reader->offset, size);

	reader->failed |= !taken.data;
	reader->offset += taken.size;
	return taken;
}

/* A little-endian number of 1 to 8 bytes. */
static inline uint64_t reader_number(struct reader *reader, unsigned size)
{
	const struct bytes taken = reader_take(reader, size);
	uint64_t number = 0;

	for (size_t i = 0; taken.data && i < size; i++)
		number |= (uint64_t)taken.data[i] << (8 * i);
	return number;
}

static inline uint64_t reader_leb128(struct reader *reader, bool is_signed)
{
	uint64_t number = 0;

	for (unsigned shift = 0; shift < 64; shift += 7) {
		const uint64_t byte = reader_number(reader, 1);

		number |= (byte & 0x7f) << shift;
		if (byte < 0x80)
			return is_signed && shift < 57 ? (uint64_t)sign_extend(number, shift + 7)
						       : number;
	}
	reader->failed = true;
	return 0;
}
