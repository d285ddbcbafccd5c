/* Whichever library decodes gzip, the pieces in which the bytes come and go make no difference. */
#include <stdlib.h>
#include <sys/param.h>
#include <zlib.h>

#include "scan/inflater.h"
#include "unit.h"

enum {
	MEMBERS = 3,
	MEMBER_SIZE = 40000,
	ROOM = 2 * MEMBERS * MEMBER_SIZE,
};

static uint8_t plain[MEMBERS * MEMBER_SIZE];
static uint8_t packed[ROOM];
static size_t packed_size;

struct source {
	struct bytes rest;
	size_t piece;
};

/* With every optional field of the header, as in bgzip's and eStargz's members. */
static int pack(void **state)
{
	static Bytef field[] = "a field";

	(void)state;
	for (size_t i = 0; i < sizeof(plain); i++)
		plain[i] = (uint8_t)(i * i / 4099 % 23);
	for (size_t i = 0; i < MEMBERS; i++) {
		gz_header header = {
			.extra = field, .extra_len = 5, .name = field, .comment = field
		};
		z_stream stream = { .next_in = plain + i * MEMBER_SIZE,
				    .avail_in = MEMBER_SIZE,
				    .next_out = packed + packed_size,
				    .avail_out = (uInt)(ROOM - packed_size) };

		deflateInit2(&stream, (int)(4 * i), Z_DEFLATED, MAX_WBITS + 16, 8,
			     Z_DEFAULT_STRATEGY);
		deflateSetHeader(&stream, &header);
		deflate(&stream, Z_FINISH);
		packed_size += stream.total_out;
		deflateEnd(&stream);
	}
	return 0;
}

static bool give(void *context, struct bytes *input)
{
	struct source *source = context;

	*input = bytes_slice(source->rest, 0, MIN(source->piece, source->rest.size));
	source->rest = bytes_from(source->rest, input->size);
	return true;
}

static bool unpacks_whole(size_t size, size_t piece, size_t room)
{
	static uint8_t unpacked[ROOM];
	AUTO(error_clear) struct error error = { 0 };
	struct inflater *inflater =
		inflater_open(true, give, &(struct source){ { packed, size }, piece });
	size_t done = 0;
	ssize_t got;

	while ((got = inflater_read(inflater, unpacked + done, MIN(room, ROOM - done), &error)) > 0)
		done += (size_t)got;
	inflater_close(inflater);
	assert_true((got < 0) == (error.message != NULL));
	return got == 0 && bytes_equal((struct bytes){ unpacked, done },
				       (struct bytes){ plain, sizeof(plain) });
}

UNIT_TEST(any_pieces_give_the_same_bytes)
{
	const size_t sizes[] = { 1, 2, 3, 7, 8, 9, 13, 100, 4096, ROOM };

	for (size_t i = 0; i < ARRAY_SIZE(sizes); i++) {
		assert_true(unpacks_whole(packed_size, sizes[i], ROOM));
		assert_true(unpacks_whole(packed_size, ROOM, 50 * sizes[i]));
	}
}

UNIT_TEST(a_cut_or_a_wrong_trailer_is_an_error)
{
	for (size_t lost = 1; lost <= 8; lost++) {
		assert_false(unpacks_whole(packed_size - lost, 100, ROOM));
		packed[packed_size - lost] ^= 1;
		assert_false(unpacks_whole(packed_size, lost, ROOM));
		packed[packed_size - lost] ^= 1;
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(any_pieces_give_the_same_bytes),
		cmocka_unit_test(a_cut_or_a_wrong_trailer_is_an_error),
	};

	return cmocka_run_group_tests(tests, pack, NULL);
}
