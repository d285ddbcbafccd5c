#include "argv/strip_rewrite.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

#define LETTERS_WITH_VALUE "FIKNORfo"
#define LETTERS_THAT_STRIP_SYMBOLS "sx"
#define LETTERS_THAT_CHOOSE "NSVXdgh"

static const char *const *const names_with_value =
	TEXTS("--input-target", "--output-target", "--target", "--remove-section", "--keep-section",
	      "--remove-relocations", "--keep-symbol", "--strip-symbol", "--output-file");

/* GNU strip takes any unambiguous start of a name. */
static const char *const *const names_that_strip_symbols =
	TEXTS("--strip-a*", "--strip-u*", "--strip-se*", "--discard-a*");

/* With one of these, strip does that alone and not its default. */
static const char *const *const names_that_choose =
	TEXTS("--strip-d*", "--strip-sy*", "--only-keep-d*", "--discard-l*", "--version", "--help",
	      "--info");

struct stripping {
	bool has_file;
	bool has_choice;
	bool asks_for_symbols;
};

/* Copies a word such as -vso without the letters that strip symbols. True if a value follows. */
static bool edit_letters(const char *word, struct stripping *stripping, struct rewrite *rewrite)
{
	const size_t end = strcspn(word, LETTERS_WITH_VALUE);
	AUTO_FREE char *kept = text_copy(word);
	size_t length = 0;

	for (size_t i = 0; word[i]; i++) {
		stripping->has_choice |= i <= end && strchr(LETTERS_THAT_CHOOSE, word[i]);
		if (i >= end || !strchr(LETTERS_THAT_STRIP_SYMBOLS, word[i]))
			kept[length++] = word[i];
	}
	kept[length] = '\0';
	if (text_equal(kept, word)) {
		strlist_add(&rewrite->words, word);
	} else {
		stripping->asks_for_symbols = true;
		strlist_add(&rewrite->removed, word);
		if (length > 1)
			rewrite_add(rewrite, kept);
	}
	return word[end] && !word[end + 1];
}

static bool edit_word(const char *word, struct stripping *stripping, struct rewrite *rewrite)
{
	if (word[0] == '-' && word[1] && word[1] != '-')
		return edit_letters(word, stripping, rewrite);

	const bool strips = text_matches_any(word, names_that_strip_symbols);
	stripping->has_file |= word[0] != '-';
	stripping->has_choice |= text_matches_any(word, names_that_choose);
	stripping->asks_for_symbols |= strips;
	strlist_add(strips ? &rewrite->removed : &rewrite->words, word);
	return text_is_any(word, names_with_value);
}

void strip_keep_symbols(const struct strlist *words, struct rewrite *rewrite)
{
	struct stripping stripping = { 0 };
	bool at_value = false;
	size_t next = 0;

	*rewrite = (struct rewrite){ 0 };
	for (; next < words->count && (at_value || !text_equal(words->items[next], "--")); next++) {
		if (at_value)
			strlist_add(&rewrite->words, words->items[next]);
		at_value = !at_value && edit_word(words->items[next], &stripping, rewrite);
	}

	const bool has_file = stripping.has_file || next + 1 < words->count;
	const bool only_keeps_debug = strlist_contains(&rewrite->words, "--only-keep-debug");
	if (has_file && !at_value && !only_keeps_debug &&
	    (stripping.asks_for_symbols || !stripping.has_choice))
		rewrite_add(rewrite, "--strip-debug");
	strlist_extend(&rewrite->words, words, next);
}
