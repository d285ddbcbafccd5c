/* A link by bfd, gold, lld or mold, or by a compiler's driver that runs one of them. */
#include "base/text.h"
#include "origin/by_map.h"
#include "origin/by_symbols.h"
#include "origin/forecast.h"
#include "origin/relink.h"
#include "origin/rust_library.h"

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

	relink_rewrite(link, LD_EDIT_KEEP_SYMBOLS, NULL, &unstripped);
	return unstripped.removed.count != 0;
}

/* Without symbols only a map tells origins, but it would cost a clean link more than the check. */
static bool prepare(struct link *link, struct rewrite *replacement)
{
	AUTO(error_clear) struct error ignored = { 0 };
	AUTO(rewrite_clear) struct rewrite plain = { 0 };

	if (!forecast_is_static(link->words) || !drops_symbols(link))
		return false;
	relink_rewrite(link, LD_EDIT_FOR_RELINK, NULL, &plain);
	/* A linker writes one map, and the user's comes first. */
	if (has_word(&plain.removed, TEXTS("*-M", "*-M[a,]*", "*-print-m*", "*-cref*")))
		return false;
	link->map_path = scratch_path(link->tool.scratch, "map", &ignored);
	if (link->map_path)
		relink_rewrite(link, LD_EDIT_NOTHING, link->map_path, replacement);
	return link->map_path != NULL;
}

static void look_ahead(struct origin_search *search)
{
	/* read_inputs() meets the same failure, and reports it. */
	AUTO(error_clear) struct error ignored = { 0 };
	const struct link *link = search->link;

	if ((forecast_is_static(link->words) || forecast_has_frameless_archive(link->words)) &&
	    link_inputs_find(&search->inputs, link, &ignored) && !drops_symbols(link))
		link_inputs_catalogue(&search->inputs);
}

static bool read_inputs(struct origin_search *search, struct error *error)
{
	AUTO(error_clear) struct error ignored = { 0 };
	const char *map_path = search->link->map_path;

	if (!link_inputs_find(&search->inputs, search->link, error))
		return false;
	/* What goes wrong with this map goes wrong with the second link too, which says why. */
	if (map_path)
		by_map_find(search, map_path, NULL, &ignored);
	else if (!verified_file_is_stripped(search->file))
		by_symbols_find(search);
	rust_library_find(search);
	return true;
}

static bool link_again(struct origin_search *search, struct error *error)
{
	AUTO(relink_clear) struct relink relink = { 0 };
	const bool has_run = relink_run(&relink, search->link, error) &&
			     origin_search_take_twin(search, relink.output, error) &&
			     by_map_find(search, relink.map_path, &relink, error);

	if (!relink_conclude(search->link, has_run, error))
		return false;
	rust_library_find(search);
	return true;
}

const struct link_method link_method_linker = { prepare, look_ahead, read_inputs, link_again };
