#include "build/mirror.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/path.h"
#include "base/text.h"
#include "build/links.h"
#include "build/shims.h"
#include "process/shim_directory.h"

/* Its text is the source's identity at the last update. */
#define STAMP ".fpcc-stamp"

/* For scripts that look in $(dirname $CC)/../lib. */
static const char *const siblings[] = { "include", "lib", "lib64", "libexec", "share" };

struct mirror {
	const char *source;
	const char *directory;
	const char *wrapper;
	const char *compiler; /* a name that gets a shim in any case */
};

/* A shim for a tool that is gone would make configure pick that tool. */
static void remove_stale_links(const struct mirror *mirror)
{
	DIR *stream = opendir(mirror->directory);

	if (!stream)
		return;
	for (const struct dirent *entry; (entry = readdir(stream));) {
		AUTO_FREE char *original = path_join(mirror->source, entry->d_name);

		if (entry->d_name[0] != '.' && access(original, F_OK) != 0)
			unlinkat(dirfd(stream), entry->d_name, 0);
	}
	closedir(stream);
}

static bool add_link(const struct mirror *mirror, const struct dirent *entry, struct error *error)
{
	AUTO_FREE char *original = path_join(mirror->source, entry->d_name);
	AUTO_FREE char *link = path_join(mirror->directory, entry->d_name);
	AUTO_FREE char *present = path_read_link(link);
	const bool is_tool = text_equal(entry->d_name, mirror->compiler) ||
			     shims_is_wanted_entry(mirror->source, entry);
	const char *target = is_tool && access(original, X_OK) == 0 ? mirror->wrapper : original;

	if (present && !text_equal(present, target))
		unlink(link);
	return links_add(mirror->directory, entry->d_name, target, error);
}

static bool add_links(const struct mirror *mirror, struct error *error)
{
	DIR *stream = opendir(mirror->source);
	bool ok = links_add(mirror->directory, MIRROR_SOURCE, mirror->source, error);

	if (!stream)
		return FAIL(error, "cannot list %s: %s", mirror->source, strerror(errno));
	for (const struct dirent *entry; ok && (entry = readdir(stream));) {
		if (entry->d_name[0] != '.' || text_equal(entry->d_name, mirror->compiler))
			ok = add_link(mirror, entry, error);
	}
	closedir(stream);
	return ok;
}

static bool update(const struct mirror *mirror, const char *parent, struct error *error)
{
	AUTO_FREE char *identity = real_tool_identity(mirror->source);
	AUTO_FREE char *stamp = path_join(mirror->directory, STAMP);
	AUTO_FREE char *seen = path_read_link(stamp);

	if (seen && text_equal(seen, identity))
		return true;
	unlink(stamp);
	remove_stale_links(mirror);

	bool ok = add_links(mirror, error);
	for (size_t i = 0; ok && i < ARRAY_SIZE(siblings); i++) {
		AUTO_FREE char *original = text_format("%s/../%s", mirror->source, siblings[i]);

		ok = links_add(parent, siblings[i], original, error);
	}
	/* If another fpenv has left a different stamp, the next run looks again. */
	return ok && (symlink(identity, stamp) == 0 || errno == EEXIST ||
		      FAIL(error, "cannot create %s: %s", stamp, strerror(errno)));
}

char *mirror_shim(const char *program, const char *wrapper, struct error *error)
{
	const char *name = path_base(program);
	AUTO_FREE char *source = path_directory(program);
	/* The usual names share one mirror, so that CC and CXX stay side by side. */
	AUTO_FREE char *key =
		text_format("%s %s", shims_is_wanted(name) ? source : program, wrapper);
	AUTO_FREE char *parent = links_directory(MIRROR_PREFIX, key, error);

	if (!parent)
		return NULL;

	AUTO_FREE char *directory = path_join(parent, "bin");
	const struct mirror mirror = { source, directory, wrapper, name };
	return links_subdirectory(directory, error) && update(&mirror, parent, error)
		       ? path_join(directory, name)
		       : NULL;
}
