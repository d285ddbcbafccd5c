#include "argv/zig_command.h"

#include <stdlib.h>
#include <string.h>

#include "argv/target.h"
#include "base/path.h"
#include "base/text.h"

#define KEEP_SYMBOLS "-fno-strip"

static const char *const *const options_with_value =
	TEXTS("--cache-dir", "--color", "--dep", "--dynamic-linker", "--error-limit",
	      "--force_undefined", "--global-cache-dir", "--image-base", "--libc", "--library",
	      "--library-directory", "--name", "--needed-library", "--script", "--stack",
	      "--sysroot", "--version", "--version-script", "--zig-lib-dir", "-D", "-I", "-L", "-O",
	      "-T", "-idirafter", "-include", "-isystem", "-l", "-mcpu", "-rpath", "-target", "-z");

/* zig names its output after the first of these that it has. */
enum namesake {
	NAMED_BY_OPTION,
	NAMED_BY_MODULE,
	NAMED_BY_ZIG_SOURCE,
	NAMED_BY_OTHER_SOURCE,
	NAMED_BY_OBJECT,
	NAMESAKE_COUNT,
};

struct naming {
	const char *namesakes[NAMESAKE_COUNT];
	const char *path;
	const char *version;
	bool is_dynamic;
	bool emits_nothing;
};

static enum namesake kind_of_file(const char *file)
{
	if (text_ends_with(file, ".zig"))
		return NAMED_BY_ZIG_SOURCE;
	return text_matches_any(file, TEXTS("*.o", "*.a", "*.so", "*.so.*"))
		       ? NAMED_BY_OBJECT
		       : NAMED_BY_OTHER_SOURCE;
}

static void offer_name(struct naming *naming, enum namesake kind, const char *name)
{
	if (!naming->namesakes[kind])
		naming->namesakes[kind] = name;
}

static void note_word(struct zig_command *command, struct naming *naming, const char *word)
{
	if (word[0] != '-') {
		offer_name(naming, kind_of_file(word), word);
		if (kind_of_file(word) != NAMED_BY_OBJECT)
			strlist_add(&command->sources, word);
	} else if (text_starts_with(word, "-M")) {
		offer_name(naming, NAMED_BY_MODULE, word + 2);
		if (strchr(word, '='))
			strlist_add(&command->sources, strchr(word, '=') + 1);
	} else if (text_matches_any(word, TEXTS("-femit-bin", "-femit-bin=*"))) {
		naming->path = text_after(word, "-femit-bin=");
		naming->emits_nothing = false;
	} else if (text_is_any(word, TEXTS("-dynamic", "-static"))) {
		naming->is_dynamic = text_equal(word, "-dynamic");
	} else if (text_is_any(word, TEXTS("-fno-emit-bin", "--show-builtin", "--help", "-h"))) {
		naming->emits_nothing = true;
	}
}

static void note_option(struct zig_command *command, struct naming *naming, const char *option,
			const char *value)
{
	if (text_equal(option, "-target") && !command->target)
		command->target = value;
	else if (text_equal(option, "--name"))
		naming->namesakes[NAMED_BY_OPTION] = value;
	else if (text_equal(option, "--version"))
		naming->version = value;
}

static char *root_name(const struct naming *naming)
{
	for (enum namesake kind = 0; kind < NAMESAKE_COUNT; kind++) {
		const char *name = naming->namesakes[kind];

		if (!name)
			continue;
		if (kind == NAMED_BY_OPTION)
			return text_copy(name);
		if (kind == NAMED_BY_MODULE)
			return text_copy_bytes(name, strcspn(name, "="));

		const char *base = path_base(name);
		const char *dot = strrchr(base, '.');
		return text_copy_bytes(base, dot ? (size_t)(dot - base) : strlen(base));
	}
	return NULL;
}

static char *linked_output(const struct naming *naming, const char *verb)
{
	const bool is_program = text_equal(verb, "build-exe");
	AUTO_FREE char *name = root_name(naming);

	if (naming->emits_nothing || !name ||
	    !(is_program || (text_equal(verb, "build-lib") && naming->is_dynamic)))
		return NULL;
	if (naming->path || is_program)
		return text_copy(naming->path ? naming->path : name);
	return naming->version ? text_format("lib%s.so.%s", name, naming->version)
			       : text_format("lib%s.so", name);
}

void zig_command_parse(struct zig_command *command, const struct strlist *words)
{
	struct naming naming = { 0 };
	bool in_c_flags = false;

	*command = (struct zig_command){ .words = words };
	for (size_t i = 1; i < words->count; i++) {
		const char *word = words->items[i];

		if (in_c_flags || text_is_any(word, TEXTS("-cflags", "-rcflags")))
			in_c_flags = !text_equal(word, "--");
		else if (text_is_any(word, options_with_value) && i + 1 < words->count)
			note_option(command, &naming, word, words->items[++i]);
		else
			note_word(command, &naming, word);
	}
	command->output = linked_output(&naming, words->items[0]);
}

void zig_command_clear(struct zig_command *command)
{
	free(command->output);
	strlist_clear(&command->sources);
}

/* Other modules inherit from the first, which takes the options up to its -M. */
static void add_for_first_module(const struct strlist *words, const char *option,
				 struct rewrite *rewrite)
{
	for (size_t i = 1; i < words->count; i++) {
		if (text_equal(words->items[i], option))
			return;
		if (text_matches_any(words->items[i], TEXTS("-M*", "-cflags")))
			break;
	}
	rewrite_add(rewrite, option);
}

void zig_rewrite(const struct strlist *words, struct zig_edits edits, struct rewrite *rewrite)
{
	const char *const *omits = TEXTS("-fomit-frame-pointer", "-momit-leaf-frame-pointer");
	bool at_value = false;

	*rewrite = (struct rewrite){ 0 };
	strlist_add(&rewrite->words, words->items[0]);
	if (edits.frame_pointer)
		add_for_first_module(words, FLAG_FRAME_POINTER, rewrite);
	/* ReleaseSmall strips without being asked. */
	if (edits.keep_symbols)
		add_for_first_module(words, KEEP_SYMBOLS, rewrite);
	for (size_t i = 1; i < words->count; i++) {
		const char *word = words->items[i];
		const bool drops =
			!at_value && ((edits.frame_pointer && text_is_any(word, omits)) ||
				      (edits.keep_symbols && text_equal(word, "-fstrip")));

		strlist_add(drops ? &rewrite->removed : &rewrite->words, word);
		at_value = !at_value && text_is_any(word, options_with_value);
	}
}
