#include "build/shims.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/path.h"
#include "base/strlist.h"
#include "base/text.h"
#include "build/links.h"
#include "process/search_path.h"
#include "process/self.h"
#include "process/shim_directory.h"

/* Any other prefix is of a target that gets no flags, or of a program that is no compiler. */
static const char *const *const wrapped_prefixes =
	TEXTS("", "*-linux", "*-linux-*", "musl", "llvm", "eu");

bool shims_is_wanted(const char *file)
{
	const struct tool_name name = tool_name_parse(file);

	if (name.tool->role == ROLE_UNKNOWN || name.family == FAMILY_FPCC || name.has_no_shim)
		return false;

	AUTO_FREE char *prefix = text_copy_bytes(file, name.prefix_length);
	return text_matches_any(prefix, wrapped_prefixes);
}

bool shims_is_wanted_entry(const char *directory, const struct dirent *entry)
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
		if (shims_is_wanted_entry(directory, entry) &&
		    !strlist_contains(names, entry->d_name))
			strlist_add(names, entry->d_name);
	}
	closedir(stream);
}

static int compare_shims(const void *a, const void *b)
{
	return strcmp(((const struct shim *)a)->name, ((const struct shim *)b)->name);
}

void shims_find(struct shims *shims)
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
	for (size_t i = 0; i < names.count; i++) {
		struct real_tool tool;

		if (tool_search(names.items[i], false, &tool, &absent))
			ARRAY_PUSH(&shims->list, (struct shim){ text_copy(names.items[i]), tool });
	}
	if (shims->list.count)
		qsort(shims->list.items, shims->list.count, sizeof(struct shim), compare_shims);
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

bool shims_create(struct shims *shims, struct error *error)
{
	AUTO(strlist_clear) struct strlist names = { 0 };

	shims->wrapper = shims_find_wrapper(error);
	if (!shims->wrapper)
		return false;
	for (const struct tool *const *tool = wrapped_tools; *tool; tool++) {
		if ((*tool)->own_name)
			strlist_add(&names, (*tool)->own_name);
	}
	strlist_add(&names, TOOL_NAME_LAUNCH);
	for (size_t i = 0; i < shims->list.count; i++)
		strlist_add(&names, shims->list.items[i].name);

	AUTO_FREE char *contents = strlist_join(&names, "/");
	AUTO_FREE char *key = text_format("%s %s", contents, shims->wrapper);
	shims->directory = links_directory(SHIMS_PREFIX, key, error);

	bool ok = shims->directory && links_add(shims->directory, "fpenv", self_real_path(), error);
	for (size_t i = 0; ok && i < names.count; i++)
		ok = links_add(shims->directory, names.items[i], shims->wrapper, error);
	return ok;
}

const struct real_tool *shims_tool(const struct shims *shims, const char *name)
{
	for (size_t i = 0; i < shims->list.count; i++) {
		if (text_equal(shims->list.items[i].name, name))
			return &shims->list.items[i].tool;
	}
	return NULL;
}

void shims_clear(struct shims *shims)
{
	for (size_t i = 0; i < shims->list.count; i++) {
		free(shims->list.items[i].name);
		real_tool_clear(&shims->list.items[i].tool);
	}
	free(shims->list.items);
	free(shims->directory);
	free(shims->wrapper);
}
