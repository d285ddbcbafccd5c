#include "root/displace.h"

#include "base/text.h"
#include "process/injected.h"

struct place {
	char *real;
	struct stat real_status; /* zeroed if nothing was moved aside */
	struct root_file file;   /* without text unless it is a regular one */
	bool holds_wrapper;
	bool is_real_current; /* and not left over from a package that was replaced or removed */
};

static void place_clear(struct place *place)
{
	text_replace(&place->real, NULL);
	root_file_clear(&place->file);
}

bool displace_is_wrapper(struct bytes content)
{
	return content.data &&
	       memmem(content.data, content.size, INJECTED_MARK, strlen(INJECTED_MARK));
}

static bool examine(const struct injection *injection, const char *path, struct place *place,
		    struct error *error)
{
	const mode_t mode = root_status(injection->root, path).st_mode;

	place->real = text_format("%s" INJECTED_SUFFIX, path);
	place->real_status = root_status(injection->root, place->real);
	if (S_ISREG(mode) && !root_read(injection->root, path, &place->file, error))
		return false;
	place->holds_wrapper = displace_is_wrapper(place->file.bytes);
	/* dpkg writes and removes the diverted file. Other package managers know only the first. */
	place->is_real_current = place->real_status.st_mode &&
				 (place->holds_wrapper || (mode == 0 && injection->has_dpkg));
	return true;
}

/* The copy has the tool's time, so that a compiler cache notices an upgrade. */
static bool is_up_to_date(const struct place *place, struct bytes wrapper)
{
	return bytes_equal(place->file.bytes, wrapper) &&
	       (place->file.status.st_mtime == place->real_status.st_mtime ||
		!S_ISREG(place->real_status.st_mode));
}

bool displace_tool(struct injection *injection, const char *path, struct bytes wrapper,
		   struct error *error)
{
	AUTO(place_clear) struct place place = { 0 };
	struct plan *plan = &injection->plan;

	if (!examine(injection, path, &place, error))
		return false;
	if (!place.is_real_current) {
		if (place.real_status.st_mode &&
		    !strlist_contains(&injection->record.paths[RECORD_TOOL], path))
			return FAIL(error, "%s in %s is in the way, and fpenv did not put it there",
				    place.real, injection->root->path);
		plan_remove(plan, injection->root, place.real);
		plan_add(plan, STEP_HARD_LINK, place.real, path);
		plan_write(plan, path, wrapper, place.file.status);
		plan_note(plan, "wrap", path);
	} else if (!is_up_to_date(&place, wrapper)) {
		const bool is_file = S_ISREG(place.real_status.st_mode);

		plan_write(plan, path, wrapper,
			   is_file ? place.real_status : (struct stat){ .st_mode = 0755 });
		plan_note(plan, "update", path);
	}
	return record_add(&injection->record, RECORD_TOOL, path, error);
}

bool displace_undo(struct injection *injection, const char *path, struct error *error)
{
	AUTO(place_clear) struct place place = { 0 };
	struct plan *plan = &injection->plan;

	if (!examine(injection, path, &place, error))
		return false;
	plan_remove_temporary(plan, injection->root, path);
	if (place.is_real_current) {
		plan_add(plan, STEP_RENAME, path, place.real);
		plan_note(plan, "restore", path);
	} else if (place.holds_wrapper || place.real_status.st_mode) {
		const char *left_over = place.holds_wrapper ? path : place.real;

		plan_add(plan, STEP_REMOVE, left_over, NULL);
		plan_note(plan, "remove", left_over);
	}
	return true;
}
