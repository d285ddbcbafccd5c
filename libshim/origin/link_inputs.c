#include "origin/link_inputs.h"

#include <stdlib.h>
#include <string.h>

#include "argv/cc_rewrite.h"
#include "base/path.h"
#include "base/text.h"
#include "origin/link_files.h"

/* -### indents each command, and quotes any argument that has a newline in it. */
static void split_commands(const char *text, struct strlist *commands)
{
	while (*text) {
		const char *end = text;

		for (bool quoted = false; *end && (quoted || *end != '\n'); end++) {
			if (quoted && *end == '\\' && end[1])
				end++;
			else if (*end == '"' && text[0] == ' ')
				quoted = !quoted;
		}
		if (text[0] == ' ')
			strlist_take(commands, text_copy_bytes(text, (size_t)(end - text)));
		text = *end ? end + 1 : end;
	}
}

/* The last command that -### prints with an output is the link. */
static bool read_linker_line(const struct link *link, struct strlist *words, struct error *error)
{
	AUTO(rewrite_clear) struct rewrite question = { 0 };
	AUTO(strlist_clear) struct strlist lines = { 0 };

	/* Without the user's output, whose name gcc would also print unquoted. */
	const struct cc_edits edits = { .linker = LD_EDIT_FOR_RELINK,
					.extra = TEXTS("-###", "-o", "a.out") };
	cc_rewrite(link->driver, edits, &question);

	/* Given a response file, gcc would hide the linker's inputs in one of its own. */
	AUTO(strlist_clear) struct strlist argv = { 0 };
	strlist_extend(&argv, link->tool.prefix, 0);
	strlist_extend(&argv, &question.words, 0);

	const struct capture capture = { .with_stderr = true };
	AUTO_FREE char *answer = process_capture(&argv, capture, error);
	if (!answer)
		answer = command_capture(&link->tool, &question.words, capture, error);
	if (!answer)
		return false;
	split_commands(answer, &lines);
	for (size_t i = lines.count; i-- > 0;) {
		AUTO(strlist_clear) struct strlist line = { 0 };

		response_split(lines.items[i], RESPONSE_GNU, &line);
		if (strlist_contains(&line, "-o")) {
			strlist_extend(words, &line, 1);
			return true;
		}
	}
	return FAIL(error, "%s -### shows no linker", link->tool.prefix->items[0]);
}

/* The directories and the runtime files that the user named, and the compiler did not. */
static void list_user_paths(const struct cc_command *driver, struct strlist *paths)
{
	AUTO(strlist_clear) struct strlist words = { 0 };
	AUTO(ld_command_clear) struct ld_command linker = { 0 };

	for (size_t i = 0; i < driver->arguments.count; i++) {
		const struct cc_argument *argument = &driver->arguments.items[i];

		cc_argument_linker_words(argument, &words);
		if (argument->role == CC_DIRECTORY)
			strlist_add(paths, argument->value);
		if (argument->role == CC_OBJECT)
			strlist_add(&words, argument->value);
	}
	ld_command_parse(&linker, &words);
	for (size_t i = 0; i < linker.directories.count; i++)
		strlist_add(paths, linker.directories.items[i]);
	for (size_t i = 0; i < linker.inputs.count; i++) {
		if (place_is_runtime_name(linker.inputs.items[i].name))
			strlist_add(paths, linker.inputs.items[i].name);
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

static void find_toolchain_directories(struct places *places, const struct cc_command *driver,
				       const struct ld_command *linker)
{
	AUTO(strlist_clear) struct strlist user_paths = { 0 };
	AUTO(strlist_clear) struct strlist user_prefixes = { 0 };

	list_user_paths(driver, &user_paths);
	list_user_prefixes(driver, &user_prefixes);
	for (size_t i = 0; i < linker->directories.count; i++) {
		if (cross_off(&user_paths, linker->directories.items[i]))
			continue;

		AUTO_FREE char *directory = path_resolve(linker->directories.items[i]);
		if (!is_within_any(directory, &user_prefixes) ||
		    place_looks_like_toolchain(directory))
			strlist_add(&places->toolchain_directories, directory);
	}
	for (size_t i = 0; i < linker->inputs.count; i++) {
		const char *name = linker->inputs.items[i].name;

		if (name[0] != '/' || !place_is_runtime_name(name) || cross_off(&user_paths, name))
			continue;

		AUTO_FREE char *directory = path_directory(name);
		strlist_take(&places->toolchain_directories, path_resolve(directory));
	}
}

bool link_inputs_find(struct link_inputs *inputs, const struct link *link, struct error *error)
{
	AUTO(strlist_clear) struct strlist words = { 0 };
	AUTO(expansion_clear) struct expansion expansion = { 0 };
	AUTO(ld_command_clear) struct ld_command linker = { 0 };
	const struct cc_command *driver = link->driver;

	if (inputs->are_found)
		return true;
	*inputs = (struct link_inputs){
		.places.asked_driver = driver != NULL,
		.has_sources = driver && driver->source_count + driver->assembly_count,
	};
	if (driver && !read_linker_line(link, &words, error))
		return false;
	if (!response_expand(driver ? &words : link->words, RESPONSE_GNU, PIPES_LEAVE, &expansion,
			     error))
		return false;
	ld_command_parse(&linker, &expansion.words);
	if (linker.sysroot)
		inputs->places.sysroot = path_resolve(linker.sysroot);
	if (driver)
		find_toolchain_directories(&inputs->places, driver, &linker);
	link_files_list(&linker, &inputs->files);
	inputs->are_found = true;
	return true;
}

void link_inputs_catalogue(struct link_inputs *inputs)
{
	inputs->catalogues = memory_new(inputs->files.count, sizeof(*inputs->catalogues));
	for (size_t i = 0; i < inputs->files.count; i++)
		catalogue_open(&inputs->catalogues[i], &inputs->places, inputs->files.items[i],
			       inputs->has_sources);
}

void link_inputs_clear(struct link_inputs *inputs)
{
	for (size_t i = 0; inputs->catalogues && i < inputs->files.count; i++)
		catalogue_close(&inputs->catalogues[i]);
	free(inputs->catalogues);
	inputs->catalogues = NULL;
	inputs->are_found = false;
	strlist_clear(&inputs->files);
	places_clear(&inputs->places);
}
