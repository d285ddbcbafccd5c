#include "root/programs.h"

#include <dirent.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "base/mapped_file.h"
#include "base/path.h"
#include "base/text.h"
#include "process/injected.h"
#include "root/place.h"

#define COPY_PREFIX "/opt/fpcc"

static const char *const programs[] = { "bin/fpcc", "bin/fpcheck", "bin/fpenv" };
static const char *const wrapper_links[] = { "bin/fpc++", "bin/fpcc-launch", "bin/fpld",
					     "bin/fprustc" };
static const char *const data_directories[] = { "lib/fpcc", "share/fpcc", "share/licenses/fpcc" };

static bool copy_file(struct injection *injection, const char *prefix, const char *name,
		      mode_t mode, struct error *error)
{
	AUTO(mapped_file_close) struct mapped_file file = { 0 };
	AUTO_FREE char *from = path_join(prefix, name);
	AUTO_FREE char *to = path_join(COPY_PREFIX, name);

	if (!mapped_file_open(&file, from, error))
		return FAIL(error, "cannot read %s: %s", from, error->message);
	return place_file(injection, to, file.bytes, mode, error);
}

static int is_visible(const struct dirent *entry)
{
	return entry->d_name[0] != '.';
}

static bool copy_data(struct injection *injection, const char *prefix, const char *part,
		      struct error *error)
{
	AUTO_FREE char *path = path_join(prefix, part);
	struct dirent **entries = NULL;
	const int count = scandir(path, &entries, is_visible, alphasort);
	bool ok = true;

	for (int i = 0; i < count; i++) {
		AUTO_FREE char *name = path_join(part, entries[i]->d_name);

		ok = ok && copy_file(injection, prefix, name, 0644, error);
		free(entries[i]);
	}
	free(entries);
	return ok;
}

static bool copy_in(struct injection *injection, const char *prefix, struct error *error)
{
	bool ok = true;

	for (size_t i = 0; ok && i < ARRAY_SIZE(programs); i++)
		ok = copy_file(injection, prefix, programs[i], 0755, error);
	for (size_t i = 0; ok && i < ARRAY_SIZE(wrapper_links); i++) {
		AUTO_FREE char *path = path_join(COPY_PREFIX, wrapper_links[i]);

		ok = place_link(injection, path, "fpcc", error);
	}
	for (size_t i = 0; ok && i < ARRAY_SIZE(data_directories); i++)
		ok = copy_data(injection, prefix, data_directories[i], error);
	return ok;
}

static bool place_preset(struct injection *injection, const char *prefix, const char *preset,
			 struct error *error)
{
	AUTO_FREE char *name = text_format("share/fpcc/%s.ini", preset);
	AUTO_FREE char *file = path_join(prefix, name);
	AUTO_FREE char *target = path_join(INJECTED_PREFIX, name);
	AUTO_FREE char *link = text_format(PRESET_DIRECTORY "/50-%s.ini", preset);

	if (strchr(preset, '/') || access(file, R_OK) != 0)
		return FAIL(error, "there is no preset '%s': cannot read %s", preset, file);
	if (!place_is_local_preset(injection, link))
		return place_link(injection, link, target, error);
	strlist_take(&injection->left_alone, text_format("%s (a local file)", link));
	return true;
}

/* NULL if `path` is outside the root. */
static char *as_seen_from(const char *root, const char *path)
{
	return path_is_within(path, root) ? path_absolute("/", path + strlen(root)) : NULL;
}

bool programs_place(struct injection *injection, const char *wrapper, const char *preset,
		    struct error *error)
{
	const char *root = injection->root->path;
	AUTO_FREE char *prefix = path_absolute(wrapper, "../..");
	AUTO_FREE char *fpenv = path_join(prefix, "bin/fpenv");
	AUTO_FREE char *inside = as_seen_from(root, prefix);
	/* The wrapper alone is static in other builds too, but this program only in the bundle. */
	const bool is_static = getauxval(AT_BASE) == 0;
	/* Anywhere else, such as in /tmp or on a bind mount, it may be gone by the next build. */
	const bool stays = inside && (!is_static || path_is_within(inside, "/usr") ||
				      path_is_within(inside, "/opt"));

	if (access(fpenv, X_OK) != 0)
		return FAIL(error,
			    "%s is not installed; use the bundle, a package or meson install",
			    wrapper);
	if (!inside && !is_static)
		return FAIL(error,
			    "%s needs libraries that %s may lack; run the bundle's fpenv, or one "
			    "that is installed in that root",
			    wrapper, root);
	return (stays || copy_in(injection, prefix, error)) &&
	       place_link(injection, INJECTED_PREFIX, stays ? inside : COPY_PREFIX, error) &&
	       (!preset || place_preset(injection, prefix, preset, error));
}
