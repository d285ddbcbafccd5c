#include "base/path.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"

const char *path_base(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

char *path_directory(const char *path)
{
	const char *slash = strrchr(path, '/');

	if (!slash)
		return text_copy(".");
	return text_copy_bytes(path, slash == path ? 1 : (size_t)(slash - path));
}

char *path_join(const char *directory, const char *name)
{
	char *path = memory_resize(NULL, strlen(directory) + strlen(name) + 2, 1);
	char *end = stpcpy(path, directory);

	if (end > path && end[-1] != '/')
		*end++ = '/';
	stpcpy(end, name);
	return path;
}

char *path_absolute(const char *directory, const char *path)
{
	AUTO_FREE char *joined = path[0] == '/' ? text_copy(path) : path_join(directory, path);
	char *clean = memory_new(strlen(joined) + 2, 1);
	size_t length = 0;

	for (char *rest = joined, *part; (part = strsep(&rest, "/"));) {
		if (text_equal(part, "..")) {
			const char *slash = memrchr(clean, '/', length);
			length = slash ? (size_t)(slash - clean) : 0;
		} else if (part[0] && !text_equal(part, ".")) {
			clean[length++] = '/';
			length = (size_t)(stpcpy(clean + length, part) - clean);
		}
	}
	if (length == 0)
		clean[length++] = '/';
	clean[length] = '\0';
	return clean;
}

char *path_resolve(const char *path)
{
	char *resolved = realpath(path, NULL);

	return resolved ? resolved : text_copy(path);
}

char *path_read_link(const char *path)
{
	return path_read_link_at(AT_FDCWD, path);
}

char *path_read_link_at(int directory, const char *path)
{
	for (size_t size = 256;; size *= 2) {
		AUTO_FREE char *target = memory_resize(NULL, size, 1);
		const ssize_t length = readlinkat(directory, path, target, size);

		if (length < 0)
			return NULL;
		if ((size_t)length < size)
			return text_copy_bytes(target, (size_t)length);
	}
}

char *path_working_directory(void)
{
	char *directory = getcwd(NULL, 0);

	return directory ? directory : text_copy("/");
}

bool path_is_within(const char *path, const char *directory)
{
	const char *rest = text_after(path, directory);

	return rest && (rest[0] == '\0' || rest[0] == '/' || text_equal(directory, "/"));
}
