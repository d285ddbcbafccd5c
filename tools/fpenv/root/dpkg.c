#include "root/dpkg.h"

#include "base/text.h"
#include "process/injected.h"
#include "root/place.h"

#define OUR_PACKAGE "fpcc-inject"
#define FPENV INJECTED_PREFIX "/bin/fpenv"

enum {
	LINE_FROM,
	LINE_TO,
	LINE_PACKAGE,
	LINES_EACH,
};

/* The last item is what follows the last line break. */
static void split_lines(const struct injection *injection, struct strlist *lines)
{
	strlist_split(lines, injection->diversions.text ? injection->diversions.text : "", "\n");
}

bool dpkg_load(struct injection *injection, struct error *error)
{
	AUTO(strlist_clear) struct strlist lines = { 0 };
	struct root_file *file = &injection->diversions;

	injection->has_dpkg = root_has(injection->root, "/var/lib/dpkg/status");
	if (!root_read(injection->root, DIVERSIONS_PATH, file, error))
		return false;
	split_lines(injection, &lines);
	return (lines.count % LINES_EACH == 1 && !lines.items[lines.count - 1][0] &&
		(!file->text || strlen(file->text) == file->bytes.size)) ||
	       FAIL(error, DIVERSIONS_PATH " in %s is damaged", injection->root->path);
}

char *dpkg_other_diverter(const struct injection *injection, const char *path)
{
	AUTO(strlist_clear) struct strlist lines = { 0 };

	split_lines(injection, &lines);
	for (size_t i = 0; i + LINES_EACH < lines.count; i += LINES_EACH) {
		const char *package = lines.items[i + LINE_PACKAGE];

		if ((text_equal(lines.items[i + LINE_FROM], path) ||
		     text_equal(lines.items[i + LINE_TO], path)) &&
		    !text_equal(package, OUR_PACKAGE))
			return text_copy(text_equal(package, ":") ? "the administrator" : package);
	}
	return NULL;
}

/* dpkg-divert reorders the file, so ours stay wherever they are. */
static char *new_text(const struct injection *injection, const struct strlist *paths)
{
	AUTO(strlist_clear) struct strlist lines = { 0 };
	AUTO(strlist_clear) struct strlist entries = { 0 };
	AUTO(strlist_clear) struct strlist kept = { 0 };

	split_lines(injection, &lines);
	for (size_t i = 0; i + LINES_EACH < lines.count; i += LINES_EACH) {
		char *const *entry = lines.items + i;

		if (text_equal(entry[LINE_PACKAGE], OUR_PACKAGE) &&
		    !strlist_contains(paths, entry[LINE_FROM]))
			continue;
		strlist_add(&kept, entry[LINE_FROM]);
		strlist_take(&entries, text_format("%s\n%s\n%s\n", entry[LINE_FROM], entry[LINE_TO],
						   entry[LINE_PACKAGE]));
	}
	for (size_t i = 0; i < paths->count; i++) {
		const char *path = paths->items[i];

		if (!strlist_contains(&kept, path))
			strlist_take(&entries,
				     text_format("%s\n%s" INJECTED_SUFFIX "\n" OUR_PACKAGE "\n",
						 path, path));
	}
	return strlist_join(&entries, "");
}

bool dpkg_divert(struct injection *injection, const struct strlist *paths, struct error *error)
{
	const struct root_file *old = &injection->diversions;
	AUTO_FREE char *text = new_text(injection, paths);

	if (!injection->has_dpkg || bytes_equal(bytes_of_text(text), old->bytes))
		return true;
	if (!old->text)
		return place_file(injection, DIVERSIONS_PATH, bytes_of_text(text), 0644, error);
	if (!text[0] &&
	    strlist_contains(&injection->record.paths[RECORD_MADE_FILE], DIVERSIONS_PATH))
		plan_add(&injection->plan, STEP_REMOVE, DIVERSIONS_PATH, NULL);
	else
		plan_write(&injection->plan, DIVERSIONS_PATH, bytes_of_text(text), old->status);
	plan_note(&injection->plan, "update", DIVERSIONS_PATH);
	return true;
}

bool dpkg_place_hook(struct injection *injection, struct error *error)
{
	/* The dpkg that removes fpcc has read this file before, and still runs the command. */
	static const char hook[] =
		"# Written by fpenv --install, to wrap compilers that come later.\n"
		"post-invoke=test ! -x " FPENV " || " FPENV " --refresh\n";

	return !injection->has_dpkg ||
	       place_file(injection, HOOK_PATH, bytes_of_text(hook), 0644, error);
}
