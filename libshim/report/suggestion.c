#include "report/suggestion.h"

#include <string.h>

#include "base/path.h"
#include "base/text.h"

#define HEX "[0-9a-f]"
#define HEX_4 HEX HEX HEX HEX
#define RUST_HASH HEX_4 HEX_4 HEX_4 HEX_4

enum {
	RUST_HASH_DIGITS = 16,
	LONGEST_NAME = 40,
};

/* Each gives NULL where it cannot name the ruling's code. The caller frees the rest. */
typedef char *pattern_maker(const struct ruling *ruling);

static char *symbol_pattern(const struct ruling *ruling)
{
	const char *name = ruling->finding->name;
	char *pattern = name ? exemption_quote(name) : NULL;
	char *hash = pattern && text_matches_any(pattern, TEXTS("_ZN*17h" RUST_HASH "E*"))
			     ? strrchr(pattern, 'E') - RUST_HASH_DIGITS
			     : NULL;

	/* rustc gives a function another hash when anything about its crate changes. */
	if (hash && hash > pattern && hash[-1] == 'h')
		stpcpy(hash, "*");
	return pattern;
}

static char *file_pattern(const struct ruling *ruling)
{
	const struct origin *origin = ruling->origin;

	return origin && origin->path && !origin->is_temporary
		       ? exemption_quote(path_base(origin->path))
		       : NULL;
}

static char *member_pattern(const struct ruling *ruling)
{
	AUTO_FREE char *file = file_pattern(ruling);

	if (!file || !ruling->origin->member || ruling->origin->language == LANGUAGE_RUST)
		return file ? text_copy(file) : NULL;

	AUTO_FREE char *member = exemption_quote(path_base(ruling->origin->member));
	return text_format("%s(%s)", file, member);
}

/* It also matches the name that the file gets when it is installed. */
static char *output_pattern(const char *output)
{
	char *pattern = exemption_quote(path_base(output));
	char *version = strstr(pattern, ".so.");

	if (version) {
		stpcpy(version, ".so*");
	} else if (text_matches_any(pattern, TEXTS("?*-" RUST_HASH, "?*-" RUST_HASH ".so"))) {
		stpcpy(strrchr(pattern, '-'), "*");
		for (char *at = pattern; (at = strchr(at, '_'));)
			*at = '?';
	}
	return pattern;
}

static bool list_patterns(struct strlist *patterns, const struct ruling_list *rulings,
			  pattern_maker *make, size_t most)
{
	strlist_clear(patterns);
	for (size_t i = 0; i < rulings->count; i++) {
		/* All but a function's name are the same throughout one origin. */
		if (make != symbol_pattern && i &&
		    rulings->items[i]->origin == rulings->items[i - 1]->origin)
			continue;

		AUTO_FREE char *pattern = make(rulings->items[i]);
		if (pattern && !strlist_contains(patterns, pattern))
			strlist_add(patterns, pattern);
		if (!pattern || patterns->count > most)
			return false;
	}
	return true;
}

static char *heading_for(const char *path)
{
	static const char plain[] =
		"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_+-";
	const char *name = path_base(path);
	const size_t length = strspn(name, plain);

	return length && length <= LONGEST_NAME ? text_format("[exempt %.*s]", (int)length, name)
						: text_copy("[exempt frameless]");
}

static const char *input_of(const struct origin *origin, const char *output)
{
	const char *input = origin && !origin->is_temporary
				    ? (origin->path ? origin->path : origin->source)
				    : NULL;

	return input ? input : output;
}

enum exempt_key suggestion_make(struct strlist *lines, const struct ruling_list *rulings,
				const char *output, size_t most_patterns)
{
	static const struct {
		enum exempt_key key;
		pattern_maker *make;
	} widths[] = {
		{ EXEMPT_SYMBOL, symbol_pattern },
		{ EXEMPT_OBJECT, member_pattern },
		{ EXEMPT_OBJECT, file_pattern },
	};
	AUTO(strlist_clear) struct strlist patterns = { 0 };
	AUTO_FREE char *for_output = output_pattern(output);
	enum exempt_key key = EXEMPT_OUTPUT;

	for (size_t i = 0; i < ARRAY_SIZE(widths) && key == EXEMPT_OUTPUT; i++) {
		if (list_patterns(&patterns, rulings, widths[i].make, most_patterns))
			key = widths[i].key;
	}
	strlist_take(lines, heading_for(input_of(rulings->items[0]->origin, output)));
	for (size_t i = 0; key != EXEMPT_OUTPUT && i < patterns.count; i++)
		strlist_take(lines,
			     text_format("%s = %s", exempt_key_names[key], patterns.items[i]));
	/* Go links every program under the name a.out, and moves it afterwards. */
	if (key == EXEMPT_OUTPUT ||
	    !text_matches_any(output, TEXTS("*/go-build*/*", "*/go-link-*/*")))
		strlist_take(lines, text_format("output = %s", for_output));
	strlist_add(lines, "reason = ...");
	return key;
}

void suggestion_make_for_sources(struct strlist *lines, const struct ruling_list *rulings,
				 const struct strlist *command_sources, size_t most_patterns)
{
	AUTO(strlist_clear) struct strlist sources = { 0 };

	for (size_t i = 0; i < rulings->count && sources.count < most_patterns; i++) {
		const struct origin *origin = rulings->items[i]->origin;
		const char *source = !origin          ? NULL
				     : origin->source ? origin->source
						      : origin->file_name;

		if (source && !strlist_contains(&sources, source))
			strlist_add(&sources, source);
	}
	if (sources.count == 0)
		strlist_extend(&sources, command_sources, 0);
	strlist_take(lines, heading_for(sources.count ? sources.items[0] : ""));
	for (size_t i = 0; i < sources.count && i < most_patterns; i++) {
		AUTO_FREE char *pattern = exemption_quote(path_base(sources.items[i]));

		strlist_take(lines, text_format("source = %s", pattern));
	}
	if (sources.count == 0)
		strlist_add(lines, "source = ...");
	strlist_add(lines, "reason = ...");
}
