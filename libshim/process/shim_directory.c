#include "process/shim_directory.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "base/text.h"
#include "process/search_path.h"

bool shim_directory_is(const char *directory, const char *prefix)
{
	return text_starts_with(path_base(directory), prefix);
}

char *shim_directory_on_path(const char *prefix)
{
	AUTO(strlist_clear) struct strlist directories = { 0 };

	if (strstr(search_path_text(), prefix))
		strlist_split(&directories, search_path_text(), ":");
	for (size_t i = 0; i < directories.count; i++) {
		if (shim_directory_is(directories.items[i], prefix))
			return text_copy(directories.items[i]);
	}
	return NULL;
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
		getenv(VARIABLES_MARK) ? NULL : shim_directory_on_path(VARIABLES_PREFIX);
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
