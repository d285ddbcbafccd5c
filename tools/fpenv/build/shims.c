#include "build/shims.h"

#include <dirent.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/path.h"
#include "base/text.h"
#include "build/links.h"
#include "hook/names.h"
#include "process/search_path.h"
#include "process/self.h"
#include "process/shim_directory.h"
#include "tool_search.h"

/* A link among the shims. Its text is a hash of PATH's directories, and one of the compilers. */
#define STAMP ".stamp"

bool shims_is_wanted(const char *file)
{
	const enum name_kind kind = hook_name_kind(span_of(file));

	return (kind == NAME_C_COMPILER || kind == NAME_OTHER_TOOL) &&
	       !tool_name_parse(file).has_no_shim;
}

/* A link of any name counts if it leads to a C compiler. */
static bool is_tool(const char *directory, const struct dirent *entry)
{
	if (shims_is_wanted(entry->d_name))
		return true;
	if (entry->d_type != DT_LNK && entry->d_type != DT_UNKNOWN)
		return false;

	AUTO_FREE char *path = path_join(directory, entry->d_name);
	AUTO_FREE char *file = path_resolve(path);
	return tool_role_of(file) == ROLE_C_COMPILER && shims_is_wanted(path_base(file)) &&
	       tool_called_as(file, entry->d_name)->role == ROLE_C_COMPILER;
}

static void list_names(const char *directory, struct strlist *names)
{
	DIR *stream = opendir(directory);

	if (!stream)
		return;
	for (const struct dirent *entry; (entry = readdir(stream));) {
		if (is_tool(directory, entry) && !strlist_contains(names, entry->d_name))
			strlist_add(names, entry->d_name);
	}
	closedir(stream);
}

void shims_find_tools(struct strlist *tools)
{
	AUTO(strlist_clear) struct strlist directories = { 0 };
	AUTO(strlist_clear) struct strlist names = { 0 };
	AUTO(strlist_clear) struct strlist listed = { 0 };
	AUTO(error_clear) struct error absent = { 0 };

	strlist_split(&directories, search_path_text(), ":");
	for (size_t i = 0; i < directories.count; i++) {
		/* /bin is often /usr/bin, which takes most of the time. */
		AUTO_FREE char *directory =
			path_resolve(directories.items[i][0] ? directories.items[i] : ".");

		if (!strlist_contains(&listed, directory))
			list_names(directory, &names);
		strlist_add(&listed, directory);
	}

	/* A dangling link, or another wrapper's link with nothing behind it, is no tool. */
	strlist_sort(&names);
	for (size_t i = 0; i < names.count; i++) {
		AUTO(real_tool_clear) struct real_tool tool = { 0 };

		if (tool_search(names.items[i], false, &tool, &absent))
			strlist_add(tools, tool.path);
	}
}

/* Beside fpenv once installed; the second place is that of a build directory. */
char *shims_find_wrapper(struct error *error)
{
	static const char *const places[] = { "../fpcc", "../../../wrappers/fpcc" };
	const char *self = self_real_path();

	for (size_t i = 0; i < ARRAY_SIZE(places); i++) {
		AUTO_FREE char *path = path_absolute(self, places[i]);

		if (access(path, X_OK) == 0)
			return text_copy(path);
	}
	error_set(error, "cannot find fpcc beside %s", self);
	return NULL;
}

/* NULL if a directory has changed so lately that a further change might leave its time the same. */
static char *hash_search_path(void)
{
	AUTO(strlist_clear) struct strlist directories = { 0 };
	uint64_t hash = 0;

	strlist_split(&directories, search_path_text(), ":");
	for (size_t i = 0; i < directories.count; i++) {
		const char *directory = directories.items[i][0] ? directories.items[i] : ".";
		AUTO_FREE char *identity = real_tool_identity(directory);
		struct stat status;

		if (stat(directory, &status) == 0 && time(NULL) - status.st_ctime < 2)
			return NULL;
		hash += text_hash(identity);
	}
	return text_format("%016" PRIx64 " ", hash);
}

/* A shim for a tool that is gone would make a build pick that tool. */
static void remove_others(const char *directory, const struct strlist *names)
{
	DIR *stream = opendir(directory);

	for (const struct dirent *entry; stream && (entry = readdir(stream));) {
		if (entry->d_type != DT_REG && !text_equal(entry->d_name, HOOK_LIBRARY) &&
		    !strlist_contains(names, entry->d_name))
			unlinkat(dirfd(stream), entry->d_name, 0);
	}
	if (stream)
		closedir(stream);
}

static bool update(struct shims *shims, const char *wrapper, struct error *error)
{
	AUTO(strlist_clear) struct strlist tools = { 0 };
	AUTO(strlist_clear) struct strlist names = { 0 };
	uint64_t hash = 0;

	shims_find_tools(&tools);
	for (size_t i = 0; i < tools.count; i++) {
		const enum tool_role role = tool_role_of(tools.items[i]);
		AUTO_FREE char *identity = real_tool_identity(tools.items[i]);

		strlist_add(&names, path_base(tools.items[i]));
		hash += role == ROLE_C_COMPILER || role == ROLE_UNKNOWN ? text_hash(identity) : 0;
	}
	shims->compilers = text_format("%016" PRIx64, hash);
	remove_others(shims->directory, &names);
	for (size_t i = 0; i < names.count; i++) {
		if (!links_add(shims->directory, names.items[i], wrapper, error))
			return false;
	}
	return true;
}

bool shims_create(struct shims *shims, const char *wrapper, struct error *error)
{
	AUTO_FREE char *key = text_format("%s %s", wrapper, search_path_text());
	AUTO_FREE char *now = hash_search_path();

	shims->directory = links_directory(SHIMS_PREFIX, key, error);
	if (!shims->directory)
		return false;

	/* Listing the directories takes longer than a build that has nothing to do. */
	AUTO_FREE char *place = path_join(shims->directory, STAMP);
	AUTO_FREE char *stamp = path_read_link(place);
	if (now && stamp && text_starts_with(stamp, now)) {
		shims->compilers = text_copy(text_after(stamp, now));
		return true;
	}
	if (!update(shims, wrapper, error))
		return false;
	text_replace(&stamp, now ? text_format("%s%s", now, shims->compilers) : NULL);
	if (stamp)
		links_replace(place, stamp);
	return true;
}

void shims_clear(struct shims *shims)
{
	free(shims->directory);
	free(shims->compilers);
}
