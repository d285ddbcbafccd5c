#include "process/cache.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/path.h"
#include "base/strlist.h"
#include "base/text.h"
#include "process/shim_directory.h"

static bool is_our_directory(const char *path)
{
	struct stat status;

	return lstat(path, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid();
}

static char *cache_below(const char *parent, const char *name)
{
	if (!parent || parent[0] != '/')
		return NULL;

	AUTO_FREE char *path = path_join(parent, name);
	if (!is_our_directory(path) && (mkdir(path, S_IRWXU) != 0 || !is_our_directory(path)))
		return NULL;
	return access(path, W_OK) == 0 ? text_copy(path) : NULL;
}

/* Never creates a home: build daemons point $HOME at a place that must not exist. */
static char *cache_in_home(const char *home)
{
	if (!home || home[0] != '/')
		return NULL;

	AUTO_FREE char *behind_any_link = path_join(home, ".");
	AUTO_FREE char *caches = path_join(home, ".cache");
	/* Left to a later program, it would move the shims away from a configured build. */
	if (is_our_directory(behind_any_link))
		(void)mkdir(caches, S_IRWXU);
	return cache_below(caches, "fpcc");
}

/* A build may change $HOME, and what its links accept must still reach fpenv. */
static char *cache_of_fpenv(void)
{
	AUTO_FREE char *shims = shim_directory_of_build(HOOK_SHIMS);
	AUTO_FREE char *cache = shims ? path_directory(shims) : NULL;

	return cache && is_our_directory(cache) && access(cache, W_OK) == 0 ? text_copy(cache)
									    : NULL;
}

static void make_with_parents(const char *path, const char *home)
{
	AUTO_FREE char *prefix = text_copy(path);

	for (size_t end = 1; path[end - 1]; end++) {
		if (path[end] && path[end] != '/')
			continue;
		prefix[end] = '\0';
		if (text_equal(prefix, home) && access(home, F_OK) != 0)
			return;
		(void)mkdir(prefix, S_IRWXU);
		prefix[end] = path[end];
	}
}

static char *cache_as_chosen(const char *caches)
{
	if (caches[0] == '/' && access(caches, F_OK) != 0)
		make_with_parents(caches, text_of_variable("HOME"));
	return cache_below(caches, "fpcc");
}

char *cache_directory(void)
{
	AUTO_FREE char *in_tmp = text_format("fpcc-cache-%ju", (uintmax_t)geteuid());
	char *directory = cache_of_fpenv();

	if (!directory)
		directory = cache_as_chosen(text_of_variable("XDG_CACHE_HOME"));
	if (!directory)
		directory = cache_in_home(getenv("HOME"));
	if (!directory)
		directory = cache_below(getenv("TMPDIR"), in_tmp);
	return directory ? directory : cache_below("/tmp", in_tmp);
}

char *cache_keys_without_ours(const char *files)
{
	AUTO(strlist_clear) struct strlist all = { 0 };
	AUTO(strlist_clear) struct strlist kept = { 0 };

	strlist_split(&all, files, ":");
	for (size_t i = 0; i < all.count; i++) {
		if (all.items[i][0] && !text_starts_with(path_base(all.items[i]), CACHE_KEY_PREFIX))
			strlist_add(&kept, all.items[i]);
	}
	return strlist_join(&kept, ":");
}
