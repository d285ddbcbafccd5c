#include "policy/stable_name.h"

#include <string.h>

#include "base/path.h"
#include "base/text.h"

#define DIGITS "0123456789"
#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

enum {
	RUST_HASH_DIGITS = 16,
	/* A crate's hash has up to 11 digits in base 62, and hardly ever fewer than this. */
	SHORTEST_CRATE_HASH = 8,
};

char *stable_file_name(const char *path, const char *member)
{
	char *name = text_copy(member ? member : path_base(path));

	for (char *at = name; (at = strstr(at, ".so.")); at++) {
		if (at[3 + strspn(at + 3, DIGITS ".")] == '\0')
			at[3] = '\0';
	}
	return name;
}

static void cut_clone_suffixes(char *name)
{
	const char *const *suffixes = TEXTS("", "cold", "constprop", "isra", "llvm", "localalias",
					    "lto_priv", "part", "__uniq");

	for (char *dot; (dot = strrchr(name, '.')) && dot != name; *dot = '\0') {
		if (!text_is_any(dot + 1 + strspn(dot + 1, DIGITS), suffixes))
			return;
	}
}

/* _ZN4core3fmt5write17h0123456789abcdefE */
static void cut_legacy_hash(char *name)
{
	const size_t length = strlen(name);
	const size_t tail = strlen("17hE") + RUST_HASH_DIGITS;

	if (length > tail && text_starts_with(name + length - tail, "17h") &&
	    strspn(name + length - tail + 3, DIGITS "abcdef") == RUST_HASH_DIGITS)
		stpcpy(name + length - tail, "E");
}

/* Crates are Cs<hash>_. References back, B<offset>_, move when a hash changes its length. */
static void cut_v0_hashes(char *name)
{
	char *end = name;

	for (const char *at = name; *at;) {
		const size_t run = *at == 'C' || *at == 'B' ? strspn(at, DIGITS LETTERS) : 0;
		const bool is_hash = text_starts_with(at, "Cs") && run >= 2 + SHORTEST_CRATE_HASH;
		const bool is_reference = *at == 'B' && run <= 3;

		*end++ = *at;
		at += (is_hash || is_reference) && at[run] == '_' ? run : 1;
	}
	*end = '\0';
}

char *stable_function_name(const char *symbol)
{
	char *name = text_copy(symbol);

	cut_clone_suffixes(name);
	if (text_starts_with(name, "_ZN"))
		cut_legacy_hash(name);
	else if (text_starts_with(name, "_R"))
		cut_v0_hashes(name);
	return name;
}
