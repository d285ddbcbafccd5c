#include "process/shim_directory.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "base/text.h"
#include "hook/start.h"
#include "process/search_path.h"

bool shim_directory_is(const char *directory, const char *prefix)
{
	return text_starts_with(path_base(directory), prefix);
}

char *shim_directory_of_build(enum hook_field field)
{
	const char *prefix = field == HOOK_SHIMS ? SHIMS_PREFIX : VARIABLES_PREFIX;
	const struct span named = hook_field(getenv(HOOK_VARIABLE), field);
	AUTO(strlist_clear) struct strlist directories = { 0 };

	if (named.length)
		return text_copy_bytes(named.start, named.length);
	if (strstr(search_path_text(), prefix))
		strlist_split(&directories, search_path_text(), ":");
	for (size_t i = 0; i < directories.count; i++) {
		if (shim_directory_is(directories.items[i], prefix))
			return text_copy(directories.items[i]);
	}
	return NULL;
}

char *shim_directory_path_without(void)
{
	char *path = text_copy(search_path_text());

	hook_remove_from_path(path);
	return path;
}

char *shim_directory_path_with(const char *state)
{
	AUTO(strlist_clear) struct strlist path = { 0 };

	for (enum hook_field field = HOOK_SHIMS; field <= HOOK_VARIABLES; field++) {
		const struct span directory = hook_field(state, field);

		if (directory.length)
			strlist_take(&path, text_copy_bytes(directory.start, directory.length));
	}
	strlist_take(&path, shim_directory_path_without());
	return strlist_join(&path, ":");
}

char *shim_directory_original(const char *path)
{
	if (!strstr(path, MIRROR_PREFIX))
		return NULL;

	AUTO_FREE char *directory = path_directory(path);
	AUTO_FREE char *link = path_join(directory, MIRROR_SOURCE);
	AUTO_FREE char *source = path_read_link(link);

	return source ? path_join(source, path_base(path)) : NULL;
}

void shim_directory_lost_variables(struct strlist *names, struct strlist *values)
{
	AUTO_FREE char *directory =
		getenv(VARIABLES_MARK) ? NULL : shim_directory_of_build(HOOK_VARIABLES);
	DIR *stream = directory ? opendir(directory) : NULL;

	if (!stream)
		return;
	for (const struct dirent *entry; (entry = readdir(stream));) {
		char *value = getenv(entry->d_name)
				      ? NULL
				      : path_read_link_at(dirfd(stream), entry->d_name);

		if (value) {
			strlist_add(names, entry->d_name);
			strlist_take(values, value);
		}
	}
	closedir(stream);
}
