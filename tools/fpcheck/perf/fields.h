/* Reads the fields of perf's records and files, which are in this machine's byte order. */
#pragma once

#include "base/reader.h"
#include "base/text.h"

static inline void field_copy(struct reader *reader, void *value, size_t size)
{
	const struct bytes taken = reader_take(reader, size);

	if (taken.data)
		memcpy(value, taken.data, size);
}

static inline uint64_t field_word(struct reader *reader)
{
	uint64_t value = 0;

	field_copy(reader, &value, sizeof(value));
	return value;
}

static inline uint32_t field_half(struct reader *reader)
{
	uint32_t value = 0;

	field_copy(reader, &value, sizeof(value));
	return value;
}

static inline struct bytes field_words(struct reader *reader, uint64_t count)
{
	return reader_take(reader, count > UINT32_MAX ? UINT64_MAX : count * sizeof(uint64_t));
}

/* Up to a NUL, or to the end. The caller frees it. */
static inline char *field_text(struct bytes bytes)
{
	const char *text = bytes.data ? (const char *)bytes.data : "";

	return text_copy_bytes(text, strnlen(text, bytes.size));
}
