/* zig links by itself, and writes no map. It can be made to show its linker's line. */
#include "argv/zig_command.h"
#include "base/text.h"
#include "origin/by_symbols.h"
#include "origin/relink.h"

/* The objects are in zig's cache, so its linker alone can make the twin. */
static bool link_objects(const struct link *link, const char *output, struct strlist *line,
			 struct error *error)
{
	AUTO(rewrite_clear) struct rewrite again = { 0 };
	AUTO(strlist_clear) struct strlist linker = { 0 };

	if (!relink_ask_zig(link, line, error))
		return false;
	strlist_add(&linker, link->program->path);
	strlist_add(&linker, "ld.lld");
	relink_rewrite(&(struct link){ .words = line }, LD_EDIT_FOR_RELINK, output, NULL, &again);

	AUTO_FREE char *transcript =
		relink_capture(&(struct command){ &linker, RESPONSE_GNU, link->tool.scratch },
			       &again.words, error);
	return transcript != NULL;
}

/* zig keeps no object of Zig code, so there is no other way to its symbols. */
static bool build_again(const struct link *link, const char *output, struct strlist *line,
			struct error *error)
{
	AUTO(rewrite_clear) struct rewrite again = { 0 };
	AUTO_FREE char *emit = text_format("-femit-bin=%s", output);

	zig_rewrite(link->words, (struct zig_edits){ .keep_symbols = true }, &again);
	rewrite_add(&again, emit);
	rewrite_add(&again, "--verbose-link");

	AUTO_FREE char *transcript = relink_capture(&link->tool, &again.words, error);
	return transcript && relink_read_zig_line(transcript, line, error);
}

static bool make_twin(struct origin_search *search, struct error *error)
{
	const struct link *link = search->link;
	AUTO(strlist_clear) struct strlist line = { 0 };
	AUTO_FREE char *output = scratch_path(link->tool.scratch, "output", error);
	const bool has_run =
		output && (link->driver ? link_objects : build_again)(link, output, &line, error) &&
		origin_search_take_twin(search, output, error);

	if (!relink_conclude(link, has_run, error))
		return false;
	link_inputs_read(&search->inputs, link, &line);
	by_symbols_find(search);
	return true;
}

const struct link_method link_method_zig = { .efforts[EFFORT_MAKE_TWIN] = make_twin };
