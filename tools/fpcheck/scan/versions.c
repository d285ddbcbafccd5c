#include "scan/versions.h"

#include <ctype.h>

#include "base/path.h"
#include "base/text.h"

#define DIGITS "0123456789"

/* As in app-2, app-1.0-rc1, jdk-17.0.9+9 and python3.11, but not in lib64 or x86_64; else 0. */
static size_t version_length(const char *text, bool follows_dash)
{
	size_t length = strspn(text, DIGITS);

	if (length == 0 ||
	    (!follows_dash && !(text[length] == '.' && isdigit((uint8_t)text[length + 1]))))
		return 0;
	while ((text[length] == '.' || text[length] == '+') && isdigit((uint8_t)text[length + 1]))
		length += 1 + strspn(text + length + 1, DIGITS);
	for (const char *const *stage =
		     TEXTS("alpha", "beta", "dev", "post", "pre", "rc", "SNAPSHOT");
	     *stage; stage++) {
		const char *rest =
			text_after(text + length + (strspn(text + length, "-.~") != 0), *stage);

		if (rest && !isalpha((uint8_t)*rest))
			return (size_t)(rest - text) + strspn(rest, "." DIGITS);
	}
	return length;
}

static char *directory_of(const char *name)
{
	return text_copy_bytes(name, (size_t)(path_base(name) - name));
}

static char *without_versions(const char *directory)
{
	char *result = text_copy(directory);
	char *end = result;

	for (const char *at = directory; *at;) {
		const bool follows_dash = end > result && end[-1] == '-';
		const size_t version = version_length(at, follows_dash);
		const size_t length = version ? version : strspn(at, DIGITS);

		if (version)
			*end++ = '*';
		else
			end = mempcpy(end, at, length ? length : 1);
		at += length ? length : 1;
	}
	*end = '\0';
	return result;
}

void versions_note(struct versions *versions, enum version_side side, const char *name)
{
	AUTO_FREE char *directory = directory_of(name);
	AUTO_FREE char *key = without_versions(directory);

	if (!versions->directories[side])
		versions->directories[side] = json_object();

	const json_t *known = json_object_get(versions->directories[side], key);
	const bool is_alone = !known || (json_is_string(known) &&
					 text_equal(json_string_value(known), directory));
	json_object_set_new(versions->directories[side], key,
			    is_alone ? json_string(directory) : json_null());
}

char *versions_stored_name(const struct versions *versions, const char *name)
{
	AUTO_FREE char *directory = directory_of(name);
	AUTO_FREE char *key = without_versions(directory);
	const json_t *stored = json_object_get(versions->directories[SIDE_STORED], key);
	const json_t *present = json_object_get(versions->directories[SIDE_PRESENT], key);

	return json_is_string(stored) && json_is_string(present)
		       ? text_format("%s%s", json_string_value(stored), path_base(name))
		       : text_copy(name);
}

void versions_clear(struct versions *versions)
{
	json_decref(versions->directories[SIDE_STORED]);
	json_decref(versions->directories[SIDE_PRESENT]);
}
