#include "argv/cc_rewrite.h"

#include <string.h>

#include "base/text.h"

struct rewriter {
	const struct cc_command *command;
	struct cc_edits edits;
	struct rewrite *out;
	struct ld_editor linker;
	bool injects;
};

void cc_copy_argument(const struct cc_command *command, const struct cc_argument *argument,
		      struct strlist *words)
{
	for (size_t i = 0; i < argument->count; i++)
		strlist_add(words, command->words->items[argument->first + i]);
}

static void keep(const struct rewriter *rewriter, const struct cc_argument *argument, bool kept)
{
	struct rewrite *out = rewriter->out;

	cc_copy_argument(rewriter->command, argument, kept ? &out->words : &out->removed);
}

/* Only the items that change are recorded, since the others may hold a secret. */
static void note_item(struct strlist *record, const char *option, const char *item)
{
	strlist_take(record, text_format("%s%s", option, item));
}

static void add_list(struct rewrite *out, const char *option, const struct strlist *items)
{
	AUTO_FREE char *list = strlist_join(items, ",");

	if (items->count)
		strlist_take(&out->words, text_format("%s%s", option, list));
}

static void edit_compiler_list(const struct rewriter *rewriter, const struct cc_argument *argument)
{
	AUTO(strlist_clear) struct strlist items = { 0 };
	AUTO(strlist_clear) struct strlist kept = { 0 };

	strlist_split(&items, argument->value, ",");
	for (size_t i = 0; i < items.count; i++) {
		if (cc_internal_option_omits_frames(items.items[i]))
			note_item(&rewriter->out->removed, "-Wp,", items.items[i]);
		else
			strlist_add(&kept, items.items[i]);
	}
	add_list(rewriter->out, "-Wp,", &kept);
}

static void edit_linker_words(struct rewriter *rewriter, const struct cc_argument *argument)
{
	AUTO(strlist_clear) struct strlist items = { 0 };
	AUTO(strlist_clear) struct strlist edited = { 0 };
	struct rewrite *out = rewriter->out;
	const bool fits_list = argument->role == CC_LIST_TO_LINKER && !strchr(argument->value, '@');
	const size_t removed = out->removed.count;

	cc_argument_linker_words(argument, &items);
	for (size_t i = 0; i < items.count; i++) {
		const char *word = ld_editor_next(&rewriter->linker, items.items[i]);

		if (word != items.items[i])
			note_item(&out->removed, "-Wl,", items.items[i]);
		if (word && word != items.items[i])
			note_item(&out->added, "-Wl,", word);
		if (word)
			strlist_add(&edited, word);
	}
	if (out->removed.count == removed) {
		keep(rewriter, argument, true);
	} else if (fits_list) {
		add_list(out, "-Wl,", &edited);
	} else {
		for (size_t i = 0; i < edited.count; i++) {
			strlist_add(&out->words, "-Xlinker");
			strlist_add(&out->words, edited.items[i]);
		}
	}
}

static void edit_argument(struct rewriter *rewriter, const struct cc_argument *argument)
{
	const enum ld_edit linker = rewriter->linker.edit;
	const enum cc_role role = argument->role;

	if (rewriter->injects && role == CC_LIST_TO_COMPILER) {
		edit_compiler_list(rewriter, argument);
	} else if (rewriter->injects && role == CC_TO_COMPILER) {
		keep(rewriter, argument, !cc_internal_option_omits_frames(argument->value));
	} else if (linker != LD_EDIT_NOTHING &&
		   (role == CC_TO_LINKER || role == CC_LIST_TO_LINKER)) {
		edit_linker_words(rewriter, argument);
	} else if (linker != LD_EDIT_NOTHING && role == CC_STRIP) {
		keep(rewriter, argument, false);
		if (linker == LD_EDIT_KEEP_SYMBOLS)
			rewrite_add(rewriter->out, "-Wl,--strip-debug");
	} else if (role == CC_OUTPUT || role == CC_SIDE_OUTPUT) {
		keep(rewriter, argument, linker != LD_EDIT_FOR_RELINK);
	} else {
		keep(rewriter, argument, !(rewriter->injects && role == CC_OMITS_FRAMES));
	}
}

static void add_if_missing(const struct rewriter *rewriter, bool wanted, const char *flag)
{
	const struct cc_command *command = rewriter->command;

	for (size_t i = 0; wanted && i < command->arguments.count; i++) {
		const struct cc_argument *argument = &command->arguments.items[i];

		if (argument->role == CC_KEEPS_FRAMES &&
		    text_equal(command->words->items[argument->first], flag))
			return;
	}
	if (wanted)
		rewrite_add(rewriter->out, flag);
}

static bool has_turned_lto_off(const struct cc_command *command)
{
	bool off = false;

	for (size_t i = 0; i < command->arguments.count; i++) {
		const enum cc_role role = command->arguments.items[i].role;

		off = role == CC_NO_LTO || (off && role != CC_LTO);
	}
	return off;
}

static void add_options(const struct rewriter *rewriter)
{
	const struct cc_edits *edits = &rewriter->edits;

	if (rewriter->injects) {
		add_if_missing(rewriter, edits->target.frame_pointer, FLAG_FRAME_POINTER);
		add_if_missing(rewriter, edits->target.leaf, FLAG_LEAF_FRAME_POINTER);
		add_if_missing(rewriter, edits->target.back_chain, FLAG_BACK_CHAIN);
	}
	if (edits->no_lto && rewriter->command->source_count &&
	    !has_turned_lto_off(rewriter->command))
		rewrite_add(rewriter->out, "-fno-lto");
	for (const char *const *word = edits->extra; word && *word; word++)
		rewrite_add(rewriter->out, *word);
}

/*
 * With nothing but assembly to translate, clang calls the flags unused, which -Werror makes fatal.
 * A link of objects gets them for the functions that LTO invents.
 */
static bool takes_frame_flags(const struct cc_command *command)
{
	if (command->stage == CC_STAGE_QUERY)
		return false;
	return command->source_count ||
	       (command->stage >= CC_STAGE_PARTIAL_LINK && command->assembly_count == 0);
}

/* On s390x, a packed stack has room for a back chain only without floating-point registers. */
static bool has_room_for_back_chain(const struct cc_command *command)
{
	bool is_packed = false;
	bool is_soft = false;

	for (size_t i = 0; i < command->arguments.count; i++) {
		const struct cc_argument *argument = &command->arguments.items[i];
		const char *word = command->words->items[argument->first];

		if (argument->role == CC_STACK_LAYOUT && text_ends_with(word, "-float"))
			is_soft = text_equal(word, "-msoft-float");
		else if (argument->role == CC_STACK_LAYOUT)
			is_packed = text_equal(word, "-mpacked-stack");
	}
	return !is_packed || is_soft;
}

void cc_rewrite(const struct cc_command *command, struct cc_edits edits, struct rewrite *rewrite)
{
	edits.target.back_chain = edits.target.back_chain && has_room_for_back_chain(command);

	struct rewriter rewriter = {
		.command = command,
		.edits = edits,
		.out = rewrite,
		.linker.edit =
			command->stage >= CC_STAGE_PARTIAL_LINK ? edits.linker : LD_EDIT_NOTHING,
		.injects = takes_frame_flags(command) &&
			   (edits.target.frame_pointer || edits.target.back_chain),
	};

	*rewrite = (struct rewrite){ 0 };
	for (size_t i = 0; i < command->options_end; i++)
		edit_argument(&rewriter, &command->arguments.items[i]);
	add_options(&rewriter);
	for (size_t i = command->options_end; i < command->arguments.count; i++)
		keep(&rewriter, &command->arguments.items[i], true);
}

void cc_isolate_source(const struct cc_command *command, const struct cc_argument *source,
		       const char *object, struct strlist *words)
{
	if (object) {
		strlist_add(words, "-c");
		strlist_add(words, "-o");
		strlist_add(words, object);
	}
	for (size_t i = 0; i < command->arguments.count; i++) {
		const struct cc_argument *argument = &command->arguments.items[i];
		const enum cc_role role = argument->role;
		const bool is_input = cc_argument_is_input(argument);
		const bool is_for_link = role == CC_OUTPUT || role == CC_SIDE_OUTPUT ||
					 role == CC_TO_LINKER || role == CC_LIST_TO_LINKER ||
					 role == CC_LIBRARY;
		/* gcc warns of a -x that no input follows. */
		const bool is_late_language = role == CC_LANGUAGE && argument > source;

		if (argument == source ||
		    !(is_input || is_late_language || (object && is_for_link)))
			cc_copy_argument(command, argument, words);
	}
}
