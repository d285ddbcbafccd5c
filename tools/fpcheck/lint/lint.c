/* fpcheck lint: finds build files, and what in them would break stacks. */
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/mapped_file.h"
#include "base/path.h"
#include "base/text.h"
#include "lint/lint_report.h"
#include "output/messages.h"

/* They hold copies, other people's code or what a build has made. */
static const char *const *const skipped_directories =
	TEXTS(".", "..", ".git", ".hg", ".svn", ".pc", "node_modules", "CMakeFiles");

static void refuse(struct lint_report *report, const char *path, const char *cause)
{
	AUTO(build_file_clear) struct build_file file = { .path = path };

	error_set(&file.error, "%s", cause);
	lint_report_add(report, &file, NULL);
}

static void check_file(struct lint_report *report, const char *path, const struct file_kind *kind)
{
	AUTO(build_file_clear) struct build_file file = { .path = path };
	AUTO(mapped_file_close) struct mapped_file mapped = { 0 };

	if (mapped_file_open(&mapped, path, &file.error))
		file_kind_check(kind, &file, mapped.bytes);
	lint_report_add(report, &file, kind);
}

/* Links are not followed: what they name is either met elsewhere, or not part of the tree. */
static void check_entry(struct lint_report *report, const char *path, unsigned type,
			struct strlist *directories)
{
	struct stat status = { .st_mode = DTTOIF(type) };

	if (type == DT_UNKNOWN && lstat(path, &status) != 0) {
		refuse(report, path, strerror(errno));
	} else if (S_ISDIR(status.st_mode)) {
		AUTO_FREE char *cache_tag = path_join(path, "CACHEDIR.TAG");

		if (access(cache_tag, F_OK) != 0)
			strlist_add(directories, path);
	} else if (S_ISREG(status.st_mode) && file_kind_of(path)) {
		check_file(report, path, file_kind_of(path));
	}
}

static void check_tree(struct lint_report *report, const char *root)
{
	AUTO(strlist_clear) struct strlist directories = { 0 };

	strlist_add(&directories, root);
	for (size_t next = 0; next < directories.count; next++) {
		const char *directory = directories.items[next];
		AUTO_FREE struct dirent **entries = NULL;
		const int count = scandir(directory, &entries, NULL, alphasort);

		if (count < 0)
			refuse(report, directory, strerror(errno));
		for (int i = 0; i < count; i++) {
			const char *name = entries[i]->d_name;
			AUTO_FREE char *path =
				path_join(text_equal(directory, ".") ? "" : directory, name);

			if (!text_is_any(name, skipped_directories))
				check_entry(report, path, entries[i]->d_type, &directories);
			free(entries[i]);
		}
	}
}

static void check_argument(struct lint_report *report, const char *path)
{
	const struct file_kind *kind = file_kind_of(path);
	struct stat status;

	if (stat(path, &status) != 0)
		refuse(report, path, strerror(errno));
	else if (S_ISDIR(status.st_mode))
		check_tree(report, path);
	else if (kind)
		check_file(report, path, kind);
	else
		refuse(report, path,
		       "its name is not that of a build file that the lint reads, such as "
		       "Dockerfile, Makefile or CMakeLists.txt");
}

static int lint_main(void *report, char *const *paths)
{
	lint_report_begin(report);
	if (!paths[0])
		check_argument(report, ".");
	for (; *paths; paths++)
		check_argument(report, *paths);
	return (int)lint_report_end(report);
}

static const struct command_option options[] = {
	{ "format", "FORMAT", "Choose the form of the report.",
	  STORED_IN(struct lint_report, format), .choices = TEXTS(REPORT_FORMATS),
	  .initial = "text" },
	{ 0 },
};

const struct subcommand lint_command = {
	.name = "lint",
	.summary = "Find what would break stacks in build files.",
	.usage = TEXTS("lint [OPTION]... [PATH]..."),
	.description =
		"Finds what would break stacks in Dockerfiles and in the files of make, CMake, "
		"Meson, Zig, Cargo, Autoconf, Bazel, gyp and Python's packaging, and runs nothing. "
		"Without a PATH it searches the working "
		"directory. A comment \"fpcheck: ignore RULE\" above a line silences a finding.",
	.examples = TEXTS("fpcheck lint Dockerfile src"),
	.exit_status = "0 if there is no finding, 1 if there is one, and 2 if a file could not be "
		       "read or none was found.",
	.options = options,
	.request_size = sizeof(struct lint_report),
	.run = lint_main,
};
