#include "origin/link_inputs.h"

#include <stdlib.h>
#include <string.h>

#include "argv/cc_rewrite.h"
#include "base/path.h"
#include "base/text.h"
#include "origin/link_files.h"
#include "origin/object.h"
#include "origin/relink.h"

void link_inputs_list_user_words(const struct link *link, struct strlist *words)
{
	if (!link->driver)
		strlist_extend(words, link->words, 0);
	for (size_t i = 0; link->driver && i < link->driver->arguments.count; i++) {
		const struct cc_argument *argument = &link->driver->arguments.items[i];

		cc_argument_linker_words(argument, words);
		if (argument->role == CC_OBJECT || argument->role == CC_LIBRARY ||
		    argument->role == CC_DIRECTORY || argument->role == CC_SCRIPT)
			cc_copy_argument(link->driver, argument, words);
	}
}

/* Each of the user's mentions explains one on the linker's line. */
static bool cross_off(struct strlist *user_paths, const char *path)
{
	for (size_t i = 0; i < user_paths->count; i++) {
		if (text_equal(user_paths->items[i], path)) {
			user_paths->items[i][0] = '\0';
			return true;
		}
	}
	return false;
}

/* The driver makes -L options of these, and of directories below them, as of its own. */
static void list_user_prefixes(const struct cc_command *driver, struct strlist *prefixes)
{
	AUTO(strlist_clear) struct strlist given = { 0 };

	strlist_split(&given, text_of_variable("LIBRARY_PATH"), ":");
	for (size_t i = 0; i < driver->arguments.count; i++) {
		const struct cc_argument *argument = &driver->arguments.items[i];
		const char *word = driver->words->items[argument->first];

		if (text_is_any(word, TEXTS("-B", "--prefix")))
			strlist_add(&given, argument->value);
		else if (text_matches_any(word, TEXTS("-B*", "--prefix=*")))
			strlist_add(&given, word + strlen(word[1] == 'B' ? "-B" : "--prefix="));
	}
	for (size_t i = 0; i < given.count; i++) {
		if (given.items[i][0])
			strlist_take(prefixes, path_resolve(given.items[i]));
	}
}

static bool is_within_any(const char *directory, const struct strlist *prefixes)
{
	for (size_t i = 0; i < prefixes->count; i++) {
		if (path_is_within(directory, prefixes->items[i]))
			return true;
	}
	return false;
}

static void find_toolchain_directories(struct places *places, const struct ld_command *linker,
				       const struct ld_command *user,
				       const struct strlist *user_prefixes)
{
	AUTO(strlist_clear) struct strlist named = { 0 };

	for (size_t i = 0; i < user->directories.count; i++)
		strlist_add(&named, user->directories.items[i]);
	for (size_t i = 0; i < linker->directories.count; i++) {
		if (cross_off(&named, linker->directories.items[i]))
			continue;

		AUTO_FREE char *directory = path_resolve(linker->directories.items[i]);
		if (!is_within_any(directory, user_prefixes) ||
		    place_looks_like_toolchain(directory))
			strlist_add(&places->toolchain_directories, directory);
	}
}

/* Where the compiler is installed, and the cache in which zig builds its runtime. */
static void list_installations(const struct ld_command *added, struct strlist *prefixes)
{
	for (size_t i = 0; i < added->inputs.count; i++) {
		const char *path = added->inputs.items[i].name;
		const char *own = strstr(path, "/lib/gcc");

		own = own ? own : strstr(path, "/lib/clang/");
		if (!own && place_is_runtime_name(path))
			own = strrchr(path, '/');
		if (own && own != path) {
			AUTO_FREE char *prefix = text_copy_bytes(path, (size_t)(own - path));

			strlist_take(prefixes, path_resolve(prefix));
		}
	}
}

/*
 * The runtime is what the driver adds by itself. A script around the driver may add a project's
 * libraries too, and a user's -L may hide the runtime, so the file's place counts as well.
 */
static void find_runtime(struct places *places, const struct ld_command *linker,
			 const struct ld_command *user)
{
	AUTO(strlist_clear) struct strlist named = { 0 };
	AUTO(strlist_clear) struct strlist files = { 0 };
	AUTO(strlist_clear) struct strlist installations = { 0 };
	struct ld_command added = { .sysroot = linker->sysroot,
				    .directories = linker->directories };

	for (size_t i = 0; i < user->inputs.count; i++)
		strlist_add(&named, user->inputs.items[i].name);
	strlist_sort(&named);
	for (size_t i = 0; i < linker->inputs.count; i++) {
		if (!strlist_sorted_contains(&named, linker->inputs.items[i].name))
			ARRAY_PUSH(&added.inputs, linker->inputs.items[i]);
	}
	list_installations(&added, &installations);
	link_files_list(&added, &files);
	free(added.inputs.items);
	for (size_t i = 0; i < files.count; i++) {
		AUTO_FREE char *path = place_resolve(files.items[i]);
		AUTO_FREE char *directory = path_directory(path);

		if (place_is_system_directory(directory) ||
		    is_within_any(directory, &installations))
			strlist_add(&places->runtime_files, path);
	}
}

void link_inputs_read(struct link_inputs *inputs, const struct link *link,
		      const struct strlist *line)
{
	AUTO(strlist_clear) struct strlist user_words = { 0 };
	AUTO(strlist_clear) struct strlist user_prefixes = { 0 };
	AUTO(ld_command_clear) struct ld_command linker = { 0 };
	AUTO(ld_command_clear) struct ld_command user = { 0 };

	ld_command_parse(&linker, line);
	link_files_list(&linker, &inputs->files);
	inputs->are_found = true;
	inputs->places.sysroot = linker.sysroot ? path_resolve(linker.sysroot) : NULL;
	inputs->places.asked_driver = line != link->words;
	if (!inputs->places.asked_driver)
		return;
	link_inputs_list_user_words(link, &user_words);
	ld_command_parse(&user, &user_words);
	if (link->driver)
		list_user_prefixes(link->driver, &user_prefixes);
	find_toolchain_directories(&inputs->places, &linker, &user, &user_prefixes);
	find_runtime(&inputs->places, &linker, &user);
}

bool link_inputs_find(struct link_inputs *inputs, const struct link *link, struct error *error)
{
	AUTO(strlist_clear) struct strlist line = { 0 };

	if (inputs->are_found)
		return true;
	if (link->driver && !relink_ask_driver(link, &line, error))
		return false;
	link_inputs_read(inputs, link, link->driver ? &line : link->words);
	return true;
}

static bool note_lto(void *holds_lto, const char *member, struct bytes bytes)
{
	(void)member;
	*(bool *)holds_lto = object_is_for_lto(bytes);
	return false;
}

bool link_inputs_hold_lto(const struct link *link)
{
	AUTO(strlist_clear) struct strlist words = { 0 };
	AUTO(strlist_clear) struct strlist files = { 0 };
	AUTO(ld_command_clear) struct ld_command user = { 0 };
	bool holds_lto = false;

	link_inputs_list_user_words(link, &words);
	ld_command_parse(&user, &words);
	link_files_list(&user, &files);
	for (size_t i = 0; i < files.count && !holds_lto; i++)
		object_walk(files.items[i], note_lto, &holds_lto);
	return holds_lto;
}

void link_inputs_clear(struct link_inputs *inputs)
{
	strlist_clear(&inputs->files);
	places_clear(&inputs->places);
}
