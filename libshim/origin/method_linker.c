/* A link by bfd, gold, lld or mold, or by a compiler's driver that runs one of them. */
#include <unistd.h>

#include "base/mapped_file.h"
#include "base/text.h"
#include "origin/by_map.h"
#include "origin/by_symbols.h"
#include "origin/map_symbols.h"
#include "origin/relink.h"
#include "origin/rust_library.h"
#include "process/compiler_facts.h"

static bool has_word(const struct strlist *words, const char *const *globs)
{
	for (size_t i = 0; i < words->count; i++) {
		if (text_matches_any(words->items[i], globs))
			return true;
	}
	return false;
}

static bool drops_symbols(const struct link *link)
{
	AUTO(rewrite_clear) struct rewrite unstripped = { 0 };

	relink_rewrite(link, LD_EDIT_KEEP_SYMBOLS, NULL, NULL, &unstripped);
	return unstripped.removed.count != 0;
}

static bool compiles(const struct link *link)
{
	const struct cc_command *driver = link->driver;

	if (driver && (driver->source_count + driver->assembly_count != 0 || driver->uses_lto))
		return true;
	/* Objects for LTO need no option. To look at them pays only if a second link is likely. */
	return drops_symbols(link) && link_inputs_hold_lto(link);
}

/* The one argument from which the command makes code; or NULL. */
static const struct cc_argument *sole_source(const struct link *link)
{
	const struct cc_command *driver = link->driver;

	if (!driver || driver->uses_lto || driver->source_count + driver->assembly_count != 1)
		return NULL;
	for (size_t i = 0; i < driver->arguments.count; i++) {
		if (cc_argument_is_translated(&driver->arguments.items[i]))
			return &driver->arguments.items[i];
	}
	return NULL;
}

static bool can_write_map(const struct link *link)
{
	return !link->driver || compiler_writes_maps(link->program);
}

static bool file_names_map(const char *path)
{
	AUTO_FREE char *text = mapped_file_read_text(path);

	return text && strstr(text, "-Map");
}

/* clang can record its whole command in the output, and a driver's own files can ask for a map. */
static bool map_would_show(const struct link *link)
{
	const struct cc_command *driver = link->driver;

	for (size_t i = 0; driver && i < driver->arguments.count; i++) {
		const struct cc_argument *argument = &driver->arguments.items[i];

		if ((argument->role == CC_SPECS || argument->role == CC_CONFIG) &&
		    file_names_map(argument->value))
			return true;
	}
	return driver && driver->source_count + driver->assembly_count != 0 &&
	       link->program->family != FAMILY_GCC &&
	       has_word(link->words, TEXTS("-[fg]record-command-line", "-[fg]record-gcc-switches"));
}

/* clang counts an option for the linker as an input, and would word its error differently. */
static bool lacks_input(const struct cc_command *driver)
{
	for (size_t i = 0; driver && i < driver->arguments.count; i++) {
		const struct cc_argument *argument = &driver->arguments.items[i];

		if (cc_argument_is_input(argument) && !text_equal(argument->value, "-") &&
		    access(argument->value, F_OK) != 0)
			return true;
	}
	return false;
}

/* To ask an unknown driver costs a process, which one source among symbols is not worth. */
static bool is_map_worth_asking(const struct link *link)
{
	return link->program->family != FAMILY_UNKNOWN || !sole_source(link) || drops_symbols(link);
}

/* A map would cost most clean links more than the check, but a stripped static libc needs one. */
static bool prepare(struct link *link, struct rewrite *replacement)
{
	AUTO(error_clear) struct error ignored = { 0 };
	AUTO(strlist_clear) struct strlist words = { 0 };
	AUTO(ld_command_clear) struct ld_command user = { 0 };

	link->compiles = compiles(link);
	if (!link->compiles &&
	    !(has_word(link->words, TEXTS("-static", "--static", "-static-pie", "--static-pie")) &&
	      drops_symbols(link)))
		return false;
	link_inputs_list_user_words(link, &words);
	ld_command_parse(&user, &words);
	/* A linker writes one map, and the user's comes first. */
	if (user.map)
		link->map_path = text_copy(user.map);
	if (user.map || user.prints_map || lacks_input(link->driver) ||
	    !is_map_worth_asking(link) || map_would_show(link) || !can_write_map(link))
		return false;
	link->map_path = scratch_path(link->tool.scratch, "map", &ignored);
	if (link->map_path)
		relink_rewrite(link, LD_EDIT_NOTHING, NULL, link->map_path, replacement);
	return link->map_path != NULL;
}

/* Without a map, what no input defines is known to be a source's only if there is just one. */
static void attribute_by_symbols(struct origin_search *search)
{
	const struct cc_argument *source = sole_source(search->link);

	if (verified_file_is_stripped(search->file))
		return;
	by_symbols_find(search);
	if (source) {
		struct origin *origin = origin_new(NULL, NULL);

		origin_set_source(origin, source);
		origin->has_fdes =
			search->file->image.arch != ARCH_RISCV64 &&
			!strlist_contains(search->link->words, "-fno-asynchronous-unwind-tables");
		origin_search_fill(search, origin);
	}
}

static void attribute(struct origin_search *search, const char *map_path)
{
	search->has_read_map = map_path && by_map_find(search, map_path);
	if (!search->has_read_map)
		attribute_by_symbols(search);
	rust_library_find(search);
}

static bool read_inputs(struct origin_search *search, struct error *error)
{
	if (!link_inputs_find(&search->inputs, search->link, error))
		return false;
	attribute(search, search->link->map_path);
	return true;
}

static bool link_again(const struct link *link, const char *output, const char *map_path,
		       struct error *error)
{
	AUTO(rewrite_clear) struct rewrite again = { 0 };

	relink_rewrite(link, LD_EDIT_FOR_RELINK, output, map_path, &again);

	AUTO_FREE char *transcript = relink_capture(&link->tool, &again.words, error);
	return transcript != NULL;
}

static bool make_twin(struct origin_search *search, struct error *error)
{
	const struct link *link = search->link;

	const bool is_stripped = verified_file_is_stripped(search->file);
	/* Only a command that leaves no room for a map of ours is compiled again. */
	const bool restores = link->compiles && search->has_read_map;

	/* With symbols, the map has said all; or code without an origin was made by LTO. */
	if (!is_stripped &&
	    (restores || link_inputs_hold_lto(link) || (link->driver && link->driver->uses_lto)))
		return true;

	AUTO_FREE char *twin = scratch_path(link->tool.scratch, "output", error);
	AUTO_FREE char *new_map = twin && can_write_map(link) ? text_format("%s.map", twin) : NULL;
	if (twin && !is_stripped && !new_map)
		return true;

	const bool is_made = twin && (restores ? map_symbols_restore(search, twin, error)
					       : link_again(link, twin, new_map, error));
	if (!relink_conclude(link, is_made && origin_search_take_twin(search, twin, error), error))
		return false;
	attribute(search, restores ? link->map_path : new_map);
	return true;
}

const struct link_method link_method_linker = { prepare, { read_inputs, make_twin } };
