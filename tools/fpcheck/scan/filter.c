#include "scan/filter.h"

#include <fnmatch.h>
#include <string.h>

#include "base/text.h"

bool filter_is_set(const struct filter *filter)
{
	return filter->only.count || filter->exclude.count || filter->platforms.count ||
	       filter->leaves_out_packaged;
}

enum choice filter_start(const struct filter *filter)
{
	return filter->only.count ? CHOICE_OPEN : CHOICE_TAKEN;
}

static const char *without_root(const char *path)
{
	while (path[0] == '/' || text_starts_with(path, "./"))
		path++;
	return path;
}

/* /app, ./app and app/ all mean app, and so all that lies below it. */
static bool matches(const char *glob, const char *path)
{
	const char *relative = without_root(glob);
	const bool is_directory = text_ends_with(relative, "/");
	AUTO_FREE char *below = is_directory ? text_format("%s*", relative) : NULL;

	return !relative[0] ||
	       fnmatch(below ? below : relative, without_root(path), FNM_LEADING_DIR) == 0;
}

static bool note_matches(struct filter *filter, const struct strlist *globs, const char *path)
{
	bool has_match = false;

	for (size_t i = 0; i < globs->count; i++) {
		if (!matches(globs->items[i], path))
			continue;
		if (!strlist_contains(&filter->matched, globs->items[i]))
			strlist_add(&filter->matched, globs->items[i]);
		has_match = true;
	}
	return has_match;
}

enum choice filter_choose(struct filter *filter, enum choice outer, const char *path)
{
	const bool is_chosen = note_matches(filter, &filter->only, path);

	if (note_matches(filter, &filter->exclude, path))
		return CHOICE_EXCLUDED;
	return is_chosen && outer == CHOICE_OPEN ? CHOICE_TAKEN : outer;
}

bool filter_glob_is_meant_for(const char *glob, const char *reported_path, const char *member)
{
	AUTO_FREE char *at_any_depth = text_format("*/%s", without_root(glob));

	return matches(glob, reported_path) || (glob[0] != '/' && matches(at_any_depth, member));
}
