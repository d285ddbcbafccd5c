/*
 * The omit flags in a file of any language. Nothing is parsed: what only tests, shows or removes a
 * flag is blanked out, and the rest is searched line by line.
 */
#include "base/text.h"
#include "lint/flag_names.h"
#include "lint/readers.h"

/* How many of a call's first arguments give nothing to a compiler. */
static const struct {
	size_t count;
	const char *const *names;
} passive_calls[] = {
	{ SIZE_MAX, TEXTS("AC_MSG_*", "AC_ARG_VAR", "AC_DEFINE*", "A[CS]_HELP_STRING", "print",
			  "warn*", "fail", "info", "debug", "*Error", "remove", "discard", "index",
			  "count", "find", "startswith", "endswith") },
	/* Later arguments say what to do with the flag, or what takes its place. */
	{ 1, TEXTS("*CHECK*FLAG", "AC_CACHE_CHECK", "has_*", "*supports*", "replace", "sub") },
	{ 2, TEXTS("AC_ARG_ENABLE", "AC_ARG_WITH") },
};

/* A line that starts with one of these names says nothing to a compiler. */
static const char *const *const passive_starts =
	TEXTS("dnl", "description", "displayName", "comment", "doc", "help", "nocopts", "assert");

static void blank(char *start, const char *end)
{
	for (; start < end; start++)
		*start = *start == '\n' ? '\n' : ' ';
}

static char *end_of_line(char *at)
{
	return at + strcspn(at, "\n");
}

/* A quote without an end, as in m4's prose, lasts for its line. */
static void blank_comments(char *text)
{
	char quote = '\0';

	for (char *at = text; *at; at++) {
		if (quote && *at == '\\' && at[1] == quote)
			at++;
		else if (*at == '\n' || *at == quote)
			quote = '\0';
		else if (!quote && strchr("\"'", *at))
			quote = *at;
		else if (!quote && *at == '#' && (at == text || !strchr("${", at[-1])))
			blank(at, end_of_line(at));
	}
}

/* A string in triple quotes that starts its line. One that follows a name may hold flags. */
static void blank_docstrings(char *text)
{
	for (char *at = text; *(at += strcspn(at, "\"'"));) {
		const char quotes[] = { *at, *at, *at, '\0' };
		char *close = text_starts_with(at, quotes) ? strstr(at + 3, quotes) : at;
		const char *before = at;

		if (!close)
			return;
		while (close != at && before > text && strchr(BLANKS, before[-1]))
			before--;

		char *end = close == at ? at + 1 : close + 3;
		if (close != at && (before == text || before[-1] == '\n'))
			blank(at, end);
		at = end;
	}
}

/* Of the first `count`. `at` is the opening bracket of a call or a list. */
static char *end_of_arguments(char *at, size_t count)
{
	for (size_t depth = 0; *at; at++) {
		depth += *at == '(' || *at == '[';
		depth -= *at == ')' || *at == ']';
		if (depth == 0 || (depth == 1 && *at == ',' && --count == 0))
			break;
	}
	return at;
}

static size_t passive_arguments(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(passive_calls); i++) {
		if (matches_in_any_case(name, passive_calls[i].names))
			return passive_calls[i].count;
	}
	return 0;
}

/* As in `if flag in (...)` and `flag not in [...]`. Returns the bracket, or NULL. */
static char *tested_list(char *at)
{
	if (text_starts_with(at, "if "))
		at += strlen("if ") + strspn(at + strlen("if "), NAME_CHARACTERS);
	else if (text_starts_with(at, "not "))
		at += strlen("not");
	else
		return NULL;
	return text_starts_with(at, " in (") || text_starts_with(at, " in [") ? at + strlen(" in ")
									      : NULL;
}

/* gyp takes the list of 'cflags!' out of that of 'cflags'. */
static bool starts_exclusions(const char *at)
{
	return at[0] == '!' && at[1] && strchr("\"'", at[1]) && at[2] == ':' &&
	       at[3 + strspn(at + 3, BLANKS "\n")] == '[';
}

static void blank_passive_parts(char *text)
{
	bool starts_line = true;

	for (char *at = text; *at;) {
		const size_t length = strspn(at, NAME_CHARACTERS);
		char *end = at + (length ? length : 1);
		AUTO_FREE char *name = length && (starts_line || *end == '(' || *at == 'd')
					       ? text_copy_bytes(at, length)
					       : NULL;

		if (name &&
		    (text_equal(name, "dnl") || (starts_line && text_is_any(name, passive_starts))))
			blank(at, end = end_of_line(at));
		else if (name && *end == '(' && passive_arguments(name))
			blank(at, end = end_of_arguments(end, passive_arguments(name)));
		else if (tested_list(at))
			blank(at, end = end_of_arguments(tested_list(at), SIZE_MAX));
		else if (starts_exclusions(at))
			blank(at, end = end_of_arguments(strchr(at, '['), SIZE_MAX));
		starts_line = (!length && *at == '\n') || (starts_line && !length);
		at = end;
	}
}

/* Each becomes a statement, since a flag in one branch does not undo that of another. */
static void split_alternatives(char *text)
{
	for (const char *const *border = TEXTS(" else ", "],", "},"); *border; border++) {
		for (char *at = text; (at = strstr(at, *border));)
			*at = ';';
	}
}

static bool is_compared(const char *statement, const char *flag)
{
	for (const char *at = statement; (at = strstr(at, flag)); at++) {
		const char *after = at + strlen(flag) + strspn(at + strlen(flag), BLANKS "\"'");
		const char *before = at;

		while (before > statement && strchr(BLANKS "\"'([", before[-1]))
			before--;

		const bool follows_operator = before - statement >= 3 &&
					      ((before[-1] == '=' && strchr("=!", before[-2])) ||
					       strncmp(before - 3, " in", 3) == 0) &&
					      strstr(statement, "if ");
		if (!follows_operator &&
		    !text_matches_any(after, TEXTS("[=!]=*", "in *", "not in *")))
			return false;
	}
	return true;
}

static void search_statement(struct build_file *file, const char *statement, size_t line)
{
	AUTO(flags_clear) struct flag_scan scan = { 0 };
	const char *start = statement + strspn(statement, BLANKS "\"'");
	AUTO_FREE char *name = text_copy_bytes(start, strspn(start, NAME_CHARACTERS));

	if (flags_name_is_for_removal(name))
		return;
	flags_scan(&scan, statement, (struct span){ line, line });
	for (enum flag_kind kind = 0; kind < FLAG_KIND_COUNT; kind++) {
		const char *flag = scan.found[kind].word;

		if (flag && (kind == FLAG_STRIPS || is_compared(statement, flag)))
			text_replace(&scan.found[kind].word, NULL);
	}
	flags_report(file, &scan);
}

void search_check(struct build_file *file)
{
	AUTO_FREE char *text = strstr(file->text, "frame") ? text_copy(file->text) : NULL;
	size_t number = 0;

	if (!text)
		return;
	blank_docstrings(text);
	blank_comments(text);
	blank_passive_parts(text);
	split_alternatives(text);
	/* As in Bazel's --per_file_copt=FILE@FLAG. */
	for (char *at = text; (at = strchr(at, '@'));)
		*at = ' ';
	for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
		number++;
		for (const char *statement; (statement = strsep(&line, ";"));)
			search_statement(file, statement, number);
	}
}
