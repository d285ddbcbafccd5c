#include "origin/source.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/mapped_file.h"
#include "base/path.h"
#include "base/text.h"

/* Enough for a rule's targets and its first prerequisite. */
enum {
	RULE_HEAD_SIZE = 4 * PATH_MAX
};

static const char *name_of(const struct origin *origin)
{
	return origin->member ? origin->member : path_base(origin->path);
}

static char *stem_of(const char *name)
{
	const char *dot = strrchr(name, '.');

	return text_copy_bytes(name, dot ? (size_t)(dot - name) : strlen(name));
}

/* libtool keeps the objects of a shared library one level below the others. */
static char *build_directory_of(const struct origin *origin)
{
	AUTO_FREE char *directory = path_directory(origin->path);

	return text_equal(path_base(directory), ".libs") ? path_directory(directory)
							 : text_copy(directory);
}

/* CMake and Meson keep the source's ending in an object's name, and make leaves it beside it. */
enum cc_role source_by_name(const struct origin *origin)
{
	AUTO_FREE char *stem = stem_of(name_of(origin));
	AUTO_FREE char *directory = build_directory_of(origin);

	for (const char *const *ending = TEXTS(".s", ".S", ".asm"); *ending; ending++) {
		AUTO_FREE char *source = origin->place == PLACE_BUILD
						 ? text_format("%s/%s%s", directory, stem, *ending)
						 : NULL;

		if (text_ends_with(stem, *ending) || (source && access(source, F_OK) == 0))
			return CC_ASSEMBLY;
	}
	return cc_input_classify(stem, NULL);
}

/* Takes the next word off a rule, in which a backslash protects a space. */
static char *take_word(const char **rule)
{
	const char *start = *rule + strspn(*rule, " \t\\\r\n");
	const char *end = start;

	while (*end && !strchr(": \t\r\n", *end))
		end += text_starts_with(end, "\\ ") ? 2 : 1;
	*rule = end;
	return text_copy_bytes(start, (size_t)(end - start));
}

/* The first target is the object, or libtool's name for it. The first prerequisite is the source.
 */
static bool is_rule_for_assembly(const char *path, const char *name)
{
	AUTO(mapped_file_close) struct mapped_file file = { 0 };
	AUTO(error_clear) struct error error = { 0 };

	if (!mapped_file_open(&file, path, &error) || file.bytes.size == 0)
		return false;

	AUTO_FREE char *head = text_copy_bytes((const char *)file.bytes.data,
					       file.bytes.size < RULE_HEAD_SIZE ? file.bytes.size
										: RULE_HEAD_SIZE);
	const char *rest = head;
	AUTO_FREE char *target = take_word(&rest);
	AUTO_FREE char *stem = stem_of(name);
	AUTO_FREE char *libtool_name = text_format("%s.lo", stem);

	rest = strchr(rest, ':');
	if (!rest || !text_is_any(path_base(target), TEXTS(name, libtool_name)))
		return false;
	rest++;

	AUTO_FREE char *source = take_word(&rest);
	return cc_input_classify(source, NULL) == CC_ASSEMBLY;
}

/* Another archive in the directory may have a member of the same name. */
static bool lies_beside_archive(const struct origin *origin, struct bytes object)
{
	AUTO_FREE char *directory = path_directory(origin->path);
	AUTO_FREE char *path = path_join(directory, origin->member);
	AUTO(mapped_file_close) struct mapped_file file = { 0 };
	AUTO(error_clear) struct error error = { 0 };

	return mapped_file_open(&file, path, &error) && bytes_equal(file.bytes, object);
}

bool source_by_rule_is_assembly(const struct origin *origin, struct bytes object)
{
	const char *name = name_of(origin);
	AUTO_FREE char *stem = stem_of(name);
	AUTO_FREE char *directory = build_directory_of(origin);
	/* Where the compiler itself, glibc's makefiles and Automake keep an object's rule. */
	const char *const places[][3] = {
		{ "", stem, ".d" },        { "", name, ".d" },         { "", name, ".dt" },
		{ ".deps/", stem, ".Po" }, { ".deps/", stem, ".Plo" },
	};

	for (size_t i = 0; origin->place == PLACE_BUILD && i < ARRAY_SIZE(places); i++) {
		AUTO_FREE char *path = text_format("%s/%s%s%s", directory, places[i][0],
						   places[i][1], places[i][2]);

		if (is_rule_for_assembly(path, name))
			return !origin->member || lies_beside_archive(origin, object);
	}
	return false;
}
