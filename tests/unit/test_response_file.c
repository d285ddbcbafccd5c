#include <sys/socket.h>
#include <unistd.h>

#include "argv/response_file.h"
#include "base/file.h"
#include "base/text.h"
#include "unit.h"

static void assert_splits(enum response_syntax syntax, const char *text, const char *expected)
{
	AUTO(strlist_clear) struct strlist words = { 0 };
	AUTO(strlist_clear) struct strlist again = { 0 };

	response_split(text, syntax, &words);

	AUTO_FREE char *written = response_join(&words, syntax);
	response_split(written, syntax, &again);

	AUTO_FREE char *first = strlist_join(&words, "|");
	AUTO_FREE char *second = strlist_join(&again, "|");
	assert_string_equal(first, expected);
	assert_string_equal(second, expected);
}

UNIT_TEST(gnu_quoting)
{
	assert_splits(RESPONSE_GNU, " a\tb\r\nc ", "a|b|c");
	assert_splits(RESPONSE_GNU, "'a b' \"c'd\" e\\ f", "a b|c'd|e f");
	assert_splits(RESPONSE_GNU, "-DA=\\\"x\\\" a'b'c '' \\\\", "-DA=\"x\"|abc||\\");
	assert_splits(RESPONSE_GNU, "\xef\xbb\xbf-c 'open", "-c|open");
}

UNIT_TEST(rustc_has_one_argument_a_line)
{
	assert_splits(RESPONSE_LINES, "--cfg\r\na=\"b c\"\n\nlast", "--cfg|a=\"b c\"||last");
}

UNIT_TEST(a_line_cannot_hold_a_newline)
{
	AUTO(strlist_clear) struct strlist words = { 0 };

	strlist_add(&words, "a\nb");

	AUTO_FREE char *text = response_join(&words, RESPONSE_LINES);
	assert_null(text);
}

/* As from a slow pipe or /proc: each read of this socket gives one piece. */
static void a_file_may_come_in_many_pieces(void **state)
{
	int ends[2];
	size_t size = 0;

	(void)state;
	assert_int_equal(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends), 0);
	for (int i = 0; i < 64; i++)
		assert_true(file_write_all(ends[0], "-g ", 3));
	close(ends[0]);

	AUTO_FREE char *text = file_read_all(ends[1], &size);
	close(ends[1]);
	assert_int_equal(size, 64 * 3);
	assert_string_equal(text + size - 6, "-g -g ");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(gnu_quoting),
		cmocka_unit_test(a_file_may_come_in_many_pieces),
		cmocka_unit_test(rustc_has_one_argument_a_line),
		cmocka_unit_test(a_line_cannot_hold_a_newline),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
