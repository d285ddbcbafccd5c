/* Pieces of strings, without the C library's functions, which a sanitizer would intercept. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct span {
	const char *start;
	size_t length;
};

/* Empty for NULL. */
static inline struct span span_of(const char *text)
{
	size_t length = 0;

	while (text && text[length])
		length++;
	return (struct span){ text ? text : "", length };
}

static inline struct span span_from(struct span span, size_t offset)
{
	return (struct span){ span.start + offset, span.length - offset };
}

static inline bool span_equal(struct span a, struct span b)
{
	for (size_t i = 0; a.length == b.length && i < a.length; i++) {
		if (a.start[i] != b.start[i])
			return false;
	}
	return a.length == b.length;
}

static inline bool span_starts_with(struct span span, const char *prefix)
{
	for (size_t i = 0; prefix[i]; i++) {
		if (i == span.length || span.start[i] != prefix[i])
			return false;
	}
	return true;
}

static inline bool is_one_of(char character, const char *characters)
{
	while (*characters && *characters != character)
		characters++;
	return *characters != '\0';
}

/* Takes what precedes the first of the separators off `rest`, and that separator too. */
static inline struct span span_take(struct span *rest, const char *separators)
{
	struct span taken = { rest->start, 0 };

	while (taken.length < rest->length && !is_one_of(taken.start[taken.length], separators))
		taken.length++;
	*rest = span_from(*rest, taken.length + (taken.length < rest->length));
	return taken;
}

/* What follows the last slash. */
static inline struct span span_base(struct span path)
{
	size_t start = path.length;

	while (start > 0 && path.start[start - 1] != '/')
		start--;
	return span_from(path, start);
}

/* Copies it, ends the copy with a NUL, and returns the place of that. It may move text down. */
static inline char *span_put(char *to, struct span span)
{
	for (size_t i = 0; i < span.length; i++)
		*to++ = span.start[i];
	*to = '\0';
	return to;
}
