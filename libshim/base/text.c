#include "base/text.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool text_equal(const char *a, const char *b)
{
	return strcmp(a, b) == 0;
}

bool text_starts_with(const char *text, const char *prefix)
{
	return text_after(text, prefix) != NULL;
}

bool text_ends_with(const char *text, const char *suffix)
{
	const size_t length = strlen(text);
	const size_t suffix_length = strlen(suffix);

	return length >= suffix_length && text_equal(text + length - suffix_length, suffix);
}

const char *text_after(const char *text, const char *prefix)
{
	for (; *prefix; prefix++, text++) {
		if (*text != *prefix)
			return NULL;
	}
	return text;
}

char *text_copy(const char *text)
{
	return text_copy_bytes(text, strlen(text));
}

char *text_copy_bytes(const char *bytes, size_t length)
{
	char *copy = memory_resize(NULL, length + 1, 1);

	memcpy(copy, bytes, length);
	copy[length] = '\0';
	return copy;
}

char *text_format(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	char *text = text_vformat(format, arguments);
	va_end(arguments);
	return text;
}

char *text_vformat(const char *format, va_list arguments)
{
	char *text = NULL;

	return memory_checked(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

const char *text_of_variable(const char *name)
{
	const char *value = getenv(name);

	return value ? value : "";
}

void text_replace(char **slot, char *text)
{
	free(*slot);
	*slot = text;
}

bool text_matches_any(const char *text, const char *const *globs)
{
	for (; *globs; globs++) {
		if (fnmatch(*globs, text, 0) == 0)
			return true;
	}
	return false;
}

uint64_t text_hash(const char *text)
{
	uint64_t hash = 0xcbf29ce484222325;

	for (; *text; text++)
		hash = (hash ^ (uint8_t)*text) * 0x100000001b3;
	return hash;
}

bool text_is_any(const char *text, const char *const *texts)
{
	while (*texts && !text_equal(text, *texts))
		texts++;
	return *texts != NULL;
}
