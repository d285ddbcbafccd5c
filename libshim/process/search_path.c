#include "process/search_path.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/path.h"
#include "base/strlist.h"
#include "base/text.h"

#define DEFAULT_PATH "/usr/local/bin:/usr/bin:/bin"

const char *search_path_text(void)
{
	const char *variable = getenv("PATH");

	return variable ? variable : DEFAULT_PATH;
}

static bool is_program(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

char *search_path_find(const char *name)
{
	AUTO(strlist_clear) struct strlist directories = { 0 };

	if (strchr(name, '/'))
		return is_program(name) ? text_copy(name) : NULL;
	strlist_split(&directories, search_path_text(), ":");
	for (size_t i = 0; i < directories.count; i++) {
		const char *directory = directories.items[i];
		AUTO_FREE char *path = path_join(directory[0] ? directory : ".", name);

		if (is_program(path))
			return text_copy(path);
	}
	return NULL;
}
