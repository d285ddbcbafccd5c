#include "build/cmake_directories.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/mapped_file.h"
#include "base/path.h"
#include "base/text.h"
#include "cli/program.h"
#include "process/search_path.h"
#include "process/shim_directory.h"

#define VALUE_SEPARATORS "=\";\n"

enum {
	/* As for a preset's out/build/NAME, and ../build/NAME. */
	SEARCHED_LEVELS = 3,
	LEVELS_BESIDE = 2,
	MOST_DIRECTORIES = 20000,
};

/* NULL if `path` is not in one of fpenv's directories, or its tool is gone. */
static char *real_path_of(const struct build *build, const char *path)
{
	AUTO_FREE char *directory = path_directory(path);

	if (path[0] != '/' || !shim_directory_is(directory, SHIMS_PREFIX))
		return shim_directory_original(path);
	if (text_equal(path_base(path), TOOL_NAME_LAUNCH))
		return text_copy(build->launcher);
	return search_path_find(path_base(path));
}

static char *with_real_paths(const struct build *build, const char *text)
{
	char *result = NULL;
	size_t size;
	FILE *out = memory_checked(open_memstream(&result, &size));

	while (*text) {
		const size_t length = strcspn(text, VALUE_SEPARATORS);
		AUTO_FREE char *value = text_copy_bytes(text, length);
		AUTO_FREE char *real = real_path_of(build, value);

		fprintf(out, "%s%.1s", real ? real : value, text + length);
		text += length + (text[length] != '\0');
	}
	fclose(out);
	return result;
}

static bool names_shims(const char *text)
{
	return text && (strstr(text, "/" SHIMS_PREFIX) || strstr(text, "/" MIRROR_PREFIX));
}

static bool update_file(const struct build *build, const char *path)
{
	AUTO_FREE char *text = mapped_file_read_text(path);
	AUTO_FREE char *updated = names_shims(text) ? with_real_paths(build, text) : NULL;

	if (!updated || text_equal(text, updated) || file_replace(path, updated, strlen(updated)))
		return true;

	AUTO_FREE char *message =
		text_format("cannot take the shims' paths out of %s: %s", path, strerror(errno));
	program_say("warning", message);
	return false;
}

/* `cache` is the text of a CMakeCache.txt. */
static bool has_source_within(const char *cache, const char *directory)
{
	static const char key[] = "\nCMAKE_HOME_DIRECTORY:INTERNAL=";
	const char *line = strstr(cache, key);
	const char *value = line ? line + strlen(key) : "";
	AUTO_FREE char *source = text_copy_bytes(value, strcspn(value, "\n"));
	AUTO_FREE char *resolved = path_resolve(source);

	return line && path_is_within(resolved, directory);
}

/* Returns whether it is a build directory that named shims, and builds `project` if that is set. */
static bool update_directory(const struct build *build, const char *directory, const char *project)
{
	AUTO_FREE char *cache = path_join(directory, "CMakeCache.txt");
	AUTO_FREE char *text = mapped_file_read_text(cache);
	AUTO_FREE char *records = path_join(directory, "CMakeFiles");
	const bool is_due = names_shims(text) && (!project || has_source_within(text, project));
	DIR *versions = is_due ? opendir(records) : NULL;
	bool ok = true;

	if (!versions)
		return false;
	for (const struct dirent *version; (version = readdir(versions));) {
		AUTO_FREE char *place = path_join(records, version->d_name);
		DIR *files = strchr("0123456789", version->d_name[0]) ? opendir(place) : NULL;

		for (const struct dirent *file; files && (file = readdir(files));) {
			AUTO_FREE char *path = path_join(place, file->d_name);

			if (text_ends_with(path, "Compiler.cmake"))
				ok = ok && update_file(build, path);
		}
		if (files)
			closedir(files);
	}
	closedir(versions);
	/* Last, so that an interrupted update is taken up again. */
	return ok && update_file(build, cache);
}

static void search(const struct build *build, const char *top, const char *project)
{
	AUTO(strlist_clear) struct strlist queue = { 0 };
	ARRAY_OF(unsigned) levels = { 0 };

	strlist_add(&queue, top);
	ARRAY_PUSH(&levels, project ? LEVELS_BESIDE : SEARCHED_LEVELS);
	for (size_t i = 0; i < queue.count && i < MOST_DIRECTORIES; i++) {
		/* A build directory may hold those of other projects. */
		const unsigned below = update_directory(build, queue.items[i], project)
					       ? SEARCHED_LEVELS
					       : levels.items[i];
		DIR *stream = below ? opendir(queue.items[i]) : NULL;

		for (const struct dirent *entry; stream && (entry = readdir(stream));) {
			if ((entry->d_type != DT_DIR && entry->d_type != DT_UNKNOWN) ||
			    text_is_any(entry->d_name, TEXTS(".", "..", ".git")))
				continue;
			strlist_take(&queue, path_join(queue.items[i], entry->d_name));
			ARRAY_PUSH(&levels, below - 1);
		}
		if (stream)
			closedir(stream);
	}
	free(levels.items);
}

void cmake_directories_search(const struct build *build)
{
	search(build, ".", NULL);
	/* A preset or a script may build beside the source, among other projects' directories. */
	if (access("CMakeLists.txt", F_OK) == 0)
		search(build, "..", build->config.directory);
}

void cmake_directories_update(const struct build *build, bool searches)
{
	if (searches || update_directory(build, ".", NULL))
		cmake_directories_search(build);
	for (char *const *word = build->words + 1; *word; word++) {
		const char *attached = text_after(*word, "-B");
		const char *directory = attached ? attached : *word;

		if (update_directory(build, directory, NULL))
			search(build, directory, NULL);
	}
}
