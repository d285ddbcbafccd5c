/* Holds the vector code to the tables, for every way in which an instruction can start. */
#include "decode/x86_64/lengths.h"
#include "decode/x86_64/lookup.h"
#include "unit.h"

enum {
	/* Odd, so that each lane of a block gets its turn. */
	SPACING = 5,
	SIZE = 256 * SPACING,
};

static void check_starts_with(x86_lengths_finder *find, uint8_t first, uint8_t second,
			      uint8_t fourth)
{
	const struct lookup_tables *tables = x86_lookup_tables();
	uint8_t code[SIZE + SCAN_MARGIN] = { 0 };
	uint8_t lengths[SIZE];

	for (size_t third = 0; third < 256; third++)
		memcpy(code + third * SPACING, (uint8_t[]){ first, second, third, fourth }, 4);
	find(code, SIZE, lengths);
	for (size_t at = 0; at < SIZE; at += SPACING) {
		if (!(x86_lookup(tables, code + at) & FACT_STOPS) &&
		    lengths[at] != x86_lookup_length(tables, code + at))
			fail_msg("%02x %02x %02x %02x: %u bytes, not %u", first, second,
				 code[at + 2], fourth, lengths[at],
				 x86_lookup_length(tables, code + at));
	}
}

UNIT_TEST(vectors_give_the_lengths_of_the_tables)
{
	x86_lengths_finder *find = x86_lengths_choose();

	assert_non_null(find);
	/* Only as a SIB byte does the fourth matter, and then only whether it names a base. */
	for (unsigned both = 0; both < 1 << 16; both++) {
		check_starts_with(find, both >> 8, both, 0x24);
		check_starts_with(find, both >> 8, both, 0xc5);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(vectors_give_the_lengths_of_the_tables),
	};

	/* This is how a test tells Meson that it was skipped, which scripts/test does not accept.
	 */
	if (!__builtin_cpu_supports("avx2")) {
		print_error("this processor has no AVX2\n");
		return 77;
	}
	return cmocka_run_group_tests(tests, NULL, NULL);
}
