/* What must hold for any command line, tried on random ones from a fixed seed. */
#include "argv/cc_rewrite.h"
#include "argv/response_file.h"
#include "argv/rustc_command.h"
#include "base/text.h"
#include "unit.h"

enum {
	ROUNDS = 20000,
	MOST_PHRASES = 10,
};

struct vocabulary {
	const char *const *unrelated; /* must survive as they are, in order */
	const char *const *edited;    /* may be removed or changed */
	const char *const *endings;
	const char *const *added;
	void (*rewrite)(const struct strlist *words, struct rewrite *rewrite);
};

static uint32_t next_random(void)
{
	static uint64_t seed = 1;

	seed = seed * 6364136223846793005U + 1442695040888963407U;
	return (uint32_t)(seed >> 33);
}

static const char *pick(const char *const *phrases)
{
	size_t count = 1;

	while (phrases[count])
		count++;
	return phrases[next_random() % count];
}

static void add_phrase(const char *phrase, struct strlist *words, struct strlist *unrelated)
{
	response_split(phrase, RESPONSE_GNU, words);
	response_split(phrase, RESPONSE_GNU, unrelated);
}

static void assert_same_words(const struct strlist *a, const struct strlist *b)
{
	AUTO_FREE char *left = response_join(a, RESPONSE_GNU);
	AUTO_FREE char *right = response_join(b, RESPONSE_GNU);

	assert_string_equal(left, right);
}

static void check_one_line(const struct vocabulary *vocabulary)
{
	AUTO(strlist_clear) struct strlist words = { 0 };
	AUTO(strlist_clear) struct strlist unrelated = { 0 };
	AUTO(strlist_clear) struct strlist survivors = { 0 };
	AUTO(rewrite_clear) struct rewrite once = { 0 };
	AUTO(rewrite_clear) struct rewrite twice = { 0 };

	for (uint32_t left = next_random() % MOST_PHRASES; left > 0; left--) {
		if (next_random() % 3)
			add_phrase(pick(vocabulary->unrelated), &words, &unrelated);
		else
			response_split(pick(vocabulary->edited), RESPONSE_GNU, &words);
	}
	add_phrase(pick(vocabulary->endings), &words, &unrelated);
	vocabulary->rewrite(&words, &once);
	vocabulary->rewrite(&once.words, &twice);
	assert_same_words(&once.words, &twice.words);
	assert_false(rewrite_changed(&twice));

	for (size_t i = 0; i < once.words.count; i++) {
		if (!text_is_any(once.words.items[i], vocabulary->added))
			strlist_add(&survivors, once.words.items[i]);
	}
	assert_same_words(&survivors, &unrelated);
}

static void check_lines(const struct vocabulary *vocabulary)
{
	for (unsigned round = 0; round < ROUNDS; round++)
		check_one_line(vocabulary);
}

static void rewrite_cc(const struct strlist *words, struct rewrite *rewrite)
{
	AUTO(cc_command_clear) struct cc_command command = { 0 };
	const struct cc_edits edits = { .target = target_for("x86_64-linux-gnu", 0) };

	cc_command_parse(&command, words);
	cc_rewrite(&command, edits, rewrite);
}

static void rewrite_ld(const struct strlist *words, struct rewrite *rewrite)
{
	ld_rewrite(words, LD_EDIT_KEEP_SYMBOLS, rewrite);
}

static void rewrite_rustc(const struct strlist *words, struct rewrite *rewrite)
{
	struct rustc_command command;

	rustc_command_parse(&command, words);
	rustc_rewrite(&command, (struct rustc_edits){ true, true, NULL }, rewrite);
}

UNIT_TEST(compiler_lines)
{
	check_lines(&(struct vocabulary){
		TEXTS("-c", "-S", "-O2", "-s", "b.o", "c.S", "''", "'a b.c'", "'\xff\n.c'", "-x c",
		      "-o -fomit-frame-pointer", "-MT -fomit-frame-pointer", "-include --",
		      "-Xlinker -c", "-Wl,,-s,", "-Wp,-DA,,-DB", "-Xclang -ast-dump",
		      "-D 'A=\"\"'"),
		TEXTS("-fomit-frame-pointer", "-momit-leaf-frame-pointer", FLAG_FRAME_POINTER,
		      "--omit-frame-pointer", "-Xclang -mframe-pointer=none",
		      "-Wp,-mframe-pointer=none", "--machine omit-leaf-frame-pointer"),
		TEXTS("a.c", "a.c -o", "a.c -Xclang", "-- a.c -fomit-frame-pointer"),
		TEXTS(FLAG_FRAME_POINTER, FLAG_LEAF_FRAME_POINTER), rewrite_cc });
}

UNIT_TEST(linker_lines)
{
	check_lines(&(struct vocabulary){
		TEXTS("a.o", "''", "-o -s", "-soname -s", "-shared", "-static", "-lm", "-z now"),
		TEXTS("-s", "--strip-all", "-strip-all"), TEXTS("b.o", "-o"),
		TEXTS("--strip-debug"), rewrite_ld });
}

UNIT_TEST(rustc_lines)
{
	check_lines(&(struct vocabulary){
		TEXTS("-O", "-C opt-level=3", "--cfg 'a=\"b c\"'", "-o -Cstrip=symbols", "-L ."),
		TEXTS("-Cforce-frame-pointers=no", "-C force_frame_pointers=off",
		      "--codegen force-frame-pointers=n", "--codegen=strip=symbols"),
		TEXTS("a.rs", "a.rs -C", "-- a.rs"),
		TEXTS("-Cforce-frame-pointers=yes", "-Cstrip=debuginfo"), rewrite_rustc });
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(compiler_lines),
		cmocka_unit_test(linker_lines),
		cmocka_unit_test(rustc_lines),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
