#include "packages/rpm.h"

#include <errno.h>
#include <fcntl.h>

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "process/process.h"
#include "process/scratch.h"

/* Most roots have one, and a link to it in place of the other. */
static const char *const *const directories = TEXTS("/usr/lib/sysimage/rpm", "/var/lib/rpm");

/* SQLite's, SUSE's own format and Berkeley DB's. SQLite keeps recent changes in a second file. */
static const char *const *const databases = TEXTS("rpmdb.sqlite", "Packages.db", "Packages");
#define JOURNAL_SUFFIX "-wal"

bool rpm_is_part(const char *path)
{
	const char *name = path_base(path);

	return (text_is_any(name, databases) || text_equal(name, "rpmdb.sqlite" JOURNAL_SUFFIX)) &&
	       text_matches_any(path, TEXTS("*/rpm/*"));
}

static bool write_copy(const char *path, struct bytes bytes, struct error *error)
{
	AUTO_CLOSE const int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);

	return (descriptor >= 0 && file_write_all(descriptor, bytes.data, bytes.size)) ||
	       FAIL(error, "cannot write %s: %s", path, strerror(errno));
}

/* On a copy, because rpm writes beside a database even to read it. */
static char *query(struct listing *listing, const char *path, struct bytes database,
		   struct error *error)
{
	AUTO(scratch_clear) struct scratch scratch = { 0 };
	AUTO(mapped_file_close) struct mapped_file mapped = { 0 };
	AUTO(strlist_clear) struct strlist argv = { 0 };
	AUTO_FREE char *copy = scratch_path(&scratch, path_base(path), error);

	if (!copy)
		return NULL;

	AUTO_FREE char *journal_path = text_format("%s" JOURNAL_SUFFIX, path);
	AUTO_FREE char *journal_copy = text_format("%s" JOURNAL_SUFFIX, copy);
	const struct bytes journal = listing_read(listing, journal_path, &mapped);
	if (!write_copy(copy, database, error) ||
	    (journal.size && !write_copy(journal_copy, journal, error)))
		return NULL;
	strlist_add(&argv, "rpm");
	strlist_add(&argv, "--dbpath");
	strlist_take(&argv, path_directory(copy));
	strlist_add(&argv, "-qa");
	strlist_add(&argv, "--nosignature");
	strlist_add(&argv, "--queryformat=package %{NAME}\\n[%{FILEDIGESTS} %{FILENAMES}\\n]");
	return process_capture(&argv, (struct capture){ 0 }, error);
}

static void add_answer(struct listing *listing, char *answer)
{
	for (char *line; (line = strsep(&answer, "\n"));) {
		const char *first = strsep(&line, " ");

		if (line && text_equal(first, "package"))
			listing_begin_package(listing, line);
		else if (line && first[0])
			listed_file_set_hex(listing_add(listing, line), first);
	}
}

static bool read_database(struct listing *listing, const char *path)
{
	AUTO(error_clear) struct error error = { 0 };
	AUTO(mapped_file_close) struct mapped_file mapped = { 0 };
	const struct bytes database = listing_read(listing, path, &mapped);

	if (database.size == 0)
		return false;

	AUTO_FREE char *answer = query(listing, path, database, &error);
	listing->has_database = true;
	if (answer)
		add_answer(listing, answer);
	else
		strlist_take(&listing->errors,
			     text_format("package database %s: it needs an rpm program that can "
					 "read it: %s",
					 path, error.message));
	return true;
}

void rpm_read_database(struct listing *listing)
{
	for (const char *const *directory = directories; *directory; directory++) {
		for (const char *const *name = databases; *name; name++) {
			AUTO_FREE char *path = path_join(*directory, *name);

			if (read_database(listing, path))
				return;
		}
	}
}
