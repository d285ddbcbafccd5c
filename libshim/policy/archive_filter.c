#include "policy/archive_filter.h"

#include <ar.h>
#include <endian.h>
#include <stdlib.h>

#include "base/sorted.h"

/* The content of the member whose header is at `offset`, or no bytes. */
static struct bytes member_at(struct bytes archive, uint64_t offset)
{
	struct ar_hdr header;

	if (!bytes_hold(archive, offset, sizeof(header)))
		return (struct bytes){ 0 };
	memcpy(&header, archive.data + offset, sizeof(header));
	header.ar_fmag[0] = '\0';
	return bytes_slice(archive, offset + sizeof(header), strtoull(header.ar_size, NULL, 10));
}

static uint64_t word_at(struct bytes index, uint64_t position)
{
	const struct bytes field =
		bytes_slice(index, position * sizeof(uint32_t), sizeof(uint32_t));
	uint32_t word = 0;

	if (field.data)
		memcpy(&word, field.data, sizeof(word));
	return be32toh(word);
}

/* The index holds a count, then that many offsets of members, then as many names. */
void archive_filter_open(struct archive_filter *filter, struct bytes archive,
			 symbol_test *is_linked, const void *context)
{
	*filter = (struct archive_filter){ 0 };
	if (!bytes_start_with(archive, ARMAG "/ "))
		return;

	const struct bytes index = member_at(archive, SARMAG);
	const uint64_t count = word_at(index, 0);
	struct bytes names = bytes_from(index, (count + 1) * sizeof(uint32_t));
	for (uint64_t i = 1; i <= count; i++) {
		const uint8_t *end = names.data ? memchr(names.data, '\0', names.size) : NULL;

		if (!end)
			return;
		if (is_linked(context, (const char *)names.data))
			ARRAY_PUSH(&filter->sizes, member_at(archive, word_at(index, i)).size);
		names = bytes_from(names, (uint64_t)(end - names.data) + 1);
	}
	SORT_BY_ADDRESS(&filter->sizes);
	filter->has_index = count > 0;
}

bool archive_filter_admits(const struct archive_filter *filter, struct bytes member)
{
	const size_t below = COUNT_BELOW(&filter->sizes, member.size);

	return !filter->has_index ||
	       (below < filter->sizes.count && filter->sizes.items[below] == member.size);
}

void archive_filter_close(struct archive_filter *filter)
{
	free(filter->sizes.items);
}
