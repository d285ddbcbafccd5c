#include "build/cmake_directories.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/mapped_file.h"
#include "base/path.h"
#include "base/text.h"
#include "cli/program.h"
#include "process/search_path.h"
#include "process/shim_directory.h"

#define VALUE_SEPARATORS "=\";\n"

enum {
	/* As for a preset's out/build/NAME. */
	SEARCHED_LEVELS = 3,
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

static bool replace_file(const char *path, const char *text)
{
	AUTO_FREE char *fresh = text_format("%s.fpenv-%d", path, (int)getpid());
	FILE *out = fopen(fresh, "wxe");
	const bool is_written = out && fputs(text, out) >= 0;

	if (out && fclose(out) == 0 && is_written && rename(fresh, path) == 0)
		return true;

	AUTO_FREE char *message =
		text_format("cannot take the shims' paths out of %s: %s", path, strerror(errno));
	program_say("warning", message);
	unlink(fresh);
	return false;
}

static bool names_shims(const char *text)
{
	return text && (strstr(text, "/" SHIMS_PREFIX) || strstr(text, "/" MIRROR_PREFIX));
}

static bool update_file(const struct build *build, const char *path)
{
	AUTO_FREE char *text = mapped_file_read_text(path);
	AUTO_FREE char *updated = names_shims(text) ? with_real_paths(build, text) : NULL;

	return !updated || text_equal(text, updated) || replace_file(path, updated);
}

/* Returns whether it is a build directory that named shims. */
static bool update_directory(const struct build *build, const char *directory)
{
	AUTO_FREE char *cache = path_join(directory, "CMakeCache.txt");
	AUTO_FREE char *text = mapped_file_read_text(cache);
	AUTO_FREE char *records = path_join(directory, "CMakeFiles");
	DIR *versions = names_shims(text) ? opendir(records) : NULL;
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

void cmake_directories_search(const struct build *build, const char *top)
{
	AUTO(strlist_clear) struct strlist queue = { 0 };
	ARRAY_OF(unsigned) levels = { 0 };

	strlist_add(&queue, top);
	ARRAY_PUSH(&levels, SEARCHED_LEVELS);
	for (size_t i = 0; i < queue.count && i < MOST_DIRECTORIES; i++) {
		/* A build directory may hold those of other projects. */
		const unsigned below =
			update_directory(build, queue.items[i]) ? SEARCHED_LEVELS : levels.items[i];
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

void cmake_directories_update(const struct build *build, bool searches)
{
	if (searches || update_directory(build, "."))
		cmake_directories_search(build, ".");
	for (char *const *word = build->words + 1; *word; word++) {
		const char *attached = text_after(*word, "-B");
		const char *directory = attached ? attached : *word;

		if (update_directory(build, directory))
			cmake_directories_search(build, directory);
	}
}
