#include "build/links.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/path.h"
#include "base/text.h"
#include "process/cache.h"

static bool links_subdirectory(const char *path, struct error *error)
{
	return mkdir(path, S_IRWXU) == 0 || errno == EEXIST ||
	       FAIL(error, "cannot create %s: %s", path, strerror(errno));
}

char *links_directory(const char *prefix, const char *key, struct error *error)
{
	AUTO_FREE char *cache = cache_directory();

	if (!cache) {
		error_set(
			error,
			"cannot write the shims below $XDG_CACHE_HOME, ~/.cache, $TMPDIR or /tmp");
		return NULL;
	}
	if (strchr(cache, ':')) {
		error_set(error, "%s has a colon, so it cannot go on PATH; set XDG_CACHE_HOME",
			  cache);
		return NULL;
	}

	AUTO_FREE char *path = text_format("%s/%s%016" PRIx64, cache, prefix, text_hash(key));
	return links_subdirectory(path, error) ? text_copy(path) : NULL;
}

bool links_add(const char *directory, const char *name, const char *target, struct error *error)
{
	AUTO_FREE char *path = path_join(directory, name);

	if (symlink(target, path) == 0)
		return true;
	if (errno != EEXIST)
		return FAIL(error, "cannot create %s: %s", path, strerror(errno));

	AUTO_FREE char *present = path_read_link(path);
	return (present && text_equal(present, target)) ||
	       FAIL(error, "%s is not a link to %s; remove it", path, target);
}

void links_replace(const char *path, const char *text)
{
	AUTO_FREE char *fresh = text_format("%s.%d", path, (int)getpid());

	if (symlink(text, fresh) != 0 || rename(fresh, path) != 0)
		unlink(fresh);
}
