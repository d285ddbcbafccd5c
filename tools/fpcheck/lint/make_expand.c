#include "lint/make_expand.h"

#include "base/text.h"
#include "lint/buffer.h"
#include "lint/flags.h"

struct expander {
	struct build_file *file;
	const struct scope *scope;
	unsigned nesting;
	struct buffer result;
};

/* Of the reference that starts with the dollar sign at `text`. */
static size_t reference_length(const char *text)
{
	const char open = text[1];
	const char close = open == '(' ? ')' : '}';
	size_t length = 2;

	if (open != '(' && open != '{')
		return open ? 2 : 1;
	for (size_t depth = 1; depth && text[length]; length++) {
		depth += text[length] == open;
		depth -= text[length] == close;
	}
	return length;
}

const char *make_find(const char *text, const char *wanted)
{
	while (*text && !strchr(wanted, *text))
		text += *text == '$' ? reference_length(text)
				     : 1U + (*text == '\\' && text[1] == '#');
	return text;
}

/* The variables in the pattern hold flags to remove. Those after it lose what it names. */
static void note_removal(const struct expander *expander, const char *arguments)
{
	AUTO_FREE char *pattern =
		text_copy_bytes(arguments, (size_t)(make_find(arguments, ",") - arguments));

	build_file_note_removed(expander->file, flags_are_harmful(pattern) ? arguments : pattern);
}

static void expand(struct expander *expander, const char *text);

/* NOLINTNEXTLINE(misc-no-recursion): DEEPEST_NESTING bounds it. */
static void expand_function(struct expander *expander, const char *name, const char *arguments)
{
	const char *rest = make_find(arguments, ",");
	AUTO_FREE char *first = text_copy_bytes(arguments, (size_t)(rest - arguments));

	if (text_is_any(name, TEXTS("strip", "sort"))) {
		expand(expander, arguments);
		return;
	}
	buffer_add(&expander->result, UNRESOLVED);
	if (text_is_any(name, TEXTS("filter-out", "filter", "subst", "patsubst", "findstring")))
		note_removal(expander, arguments);
	else if (text_equal(name, "if") ||
		 (text_equal(name, "call") && text_matches_any(first, TEXTS("*cc[-_]option*"))))
		expand(expander, rest);
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static void expand_reference(struct expander *expander, char *inside)
{
	char *end = inside + (make_find(inside, BLANKS ":") - inside);
	const char separator = *end;

	*end = '\0';
	if (separator && separator != ':') {
		expand_function(expander, inside, end + 1);
	} else if (inside[0] && strchr("@<^+*?", inside[0])) {
		buffer_add(&expander->result, "file");
	} else {
		const struct variable *variable =
			scope_find(expander->file, expander->scope, inside);

		if (separator && flags_are_harmful(end + 1))
			map_set(&expander->file->removed, inside, expander->file);
		buffer_add(&expander->result,
			   variable && !separator ? variable->value : UNRESOLVED);
	}
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static void expand(struct expander *expander, const char *text)
{
	const bool is_outermost = expander->nesting++ == 0;

	while (*text && expander->nesting < DEEPEST_NESTING) {
		const size_t length =
			*text == '$' ? reference_length(text) : strcspn(text, "$" JOINED);
		const bool has_brackets = length > 2;

		if (*text == '$' && length > 1 && text[1] != '$') {
			AUTO_FREE char *inside = text_copy_bytes(text + 1 + has_brackets,
								 has_brackets ? length - 3 : 1);
			expand_reference(expander, inside);
		} else {
			buffer_add_bytes(&expander->result, text, *text == '$' ? 1 : length);
		}
		/* Each line is counted once, whatever becomes of its text. */
		for (const char *end = text + (length ? length : 1); text < end; text++) {
			if (is_outermost && *text == JOINED[0])
				buffer_add(&expander->result, JOINED);
		}
	}
	expander->nesting--;
}

char *make_expand(struct build_file *file, const struct scope *scope, const char *text)
{
	struct expander expander = { .file = file, .scope = scope };

	expand(&expander, text);
	return buffer_take(&expander.result);
}
