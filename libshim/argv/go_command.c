#include "argv/go_command.h"

#include <stdlib.h>
#include <string.h>

#include "argv/response_file.h"
#include "base/text.h"

#define BLANKS " \t\r\n"

static const char *const *const flags_with_value =
	TEXTS("C", "asmflags", "buildmode", "compiler", "covermode", "coverpkg", "exec",
	      "gccgoflags", "gcflags", "installsuffix", "ldflags", "mod", "modfile", "o", "overlay",
	      "p", "pgo", "pkgdir", "tags", "toolexec");

struct flag {
	const char *name;  /* "" unless it has a value */
	const char *value; /* in the flag's last word */
	size_t count;      /* of words; 0 if this is no flag */
};

static const char *without_dashes(const char *word)
{
	return word + (word[1] == '-' ? 2 : 1);
}

static struct flag read_flag(const struct strlist *words, size_t index)
{
	if (index >= words->count || words->items[index][0] != '-' ||
	    !without_dashes(words->items[index])[0])
		return (struct flag){ .name = "" };
	for (const char *const *name = flags_with_value; *name; name++) {
		const char *rest = text_after(without_dashes(words->items[index]), *name);

		if (rest && rest[0] == '=')
			return (struct flag){ *name, rest + 1, 1 };
		if (rest && !rest[0] && index + 1 < words->count)
			return (struct flag){ *name, words->items[index + 1], 2 };
	}
	return (struct flag){ .name = "", .count = 1 };
}

/* Sets `is_on` if the word is the boolean flag `name`, in any of its spellings. */
static void note_switch(const char *word, const char *name, bool *is_on)
{
	const char *rest = word[0] == '-' ? text_after(without_dashes(word), name) : NULL;

	if (rest && (!rest[0] || rest[0] == '='))
		*is_on = text_matches_any(rest, TEXTS("", "=[1tT]*"));
}

/* It may stand before the verb or right after it, and nowhere else. */
static size_t skip_directory(struct go_command *command, size_t index)
{
	const struct flag flag = read_flag(command->words, index);

	if (!text_equal(flag.name, "C"))
		return index;
	command->directory = flag.value;
	return index + flag.count;
}

void go_command_parse(struct go_command *command, const struct strlist *words)
{
	*command = (struct go_command){ .words = words };

	const size_t verb = skip_directory(command, 0);
	bool only_prints = false;
	if (verb == words->count)
		return;
	command->leaves_programs = text_is_any(words->items[verb], TEXTS("build", "install"));
	command->compiles =
		command->leaves_programs || text_is_any(words->items[verb], TEXTS("run", "test"));
	command->first_flag = command->flags_end = skip_directory(command, verb + 1);
	for (struct flag flag; (flag = read_flag(words, command->flags_end)).count;
	     command->flags_end += flag.count) {
		if (text_equal(flag.name, "o"))
			command->output = flag.value;
		note_switch(words->items[command->flags_end], "n", &only_prints);
	}
	command->leaves_programs &= !only_prints;
}

/* As Go splits it: a quote counts only at a word's start, and there are no escapes. */
static size_t word_length(const char *word)
{
	const char *close = word[0] == '\'' || word[0] == '"' ? strchr(word + 1, word[0]) : NULL;

	return close ? (size_t)(close - word) + 1 : strcspn(word, BLANKS);
}

/* Edits `[pattern=]flags` in place. */
static void edit_linker_flags(char *flags)
{
	const char *const *strips = TEXTS("-s", "--s", "-s=[1tT]*", "--s=[1tT]*", "[\"']-s[\"']");
	char *at = flags + strspn(flags, BLANKS);
	bool at_value = false;

	if (*at != '-' && strchr(at, '='))
		at = strchr(at, '=') + 1;
	for (; *(at += strspn(at, BLANKS)); at += word_length(at)) {
		AUTO_FREE char *word = text_copy_bytes(at, word_length(at));

		if (!at_value && text_matches_any(word, strips))
			at[strcspn(at, "s")] = 'w';
		at_value = !at_value && text_is_any(word, TEXTS("-X", "-extldflags", "-buildid"));
	}
}

/* The flag's last word after editing, or NULL if it stays as it is. */
static char *edited_word(const struct strlist *words, size_t index, struct flag flag)
{
	if (!text_equal(flag.name, "ldflags"))
		return NULL;

	const char *word = words->items[index + flag.count - 1];
	AUTO_FREE char *edited = text_copy(word);
	edit_linker_flags(edited + (flag.value - word));
	return text_equal(edited, word) ? NULL : text_copy(edited);
}

/* The rest of the word is not recorded, since a -X may hold a secret. */
static void note_edit(struct rewrite *rewrite)
{
	strlist_add(&rewrite->removed, "-ldflags=-s");
	strlist_add(&rewrite->added, "-ldflags=-w");
}

/* Repeated first on the command line, they outrank the variable and yield to the user's. */
static void add_edited_goflags(const char *goflags, struct rewrite *rewrite)
{
	AUTO(strlist_clear) struct strlist words = { 0 };
	bool any_edited = false;

	response_split(goflags, RESPONSE_GNU, &words);
	for (size_t i = 0; i < words.count; i++) {
		const struct flag flag = read_flag(&words, i);
		AUTO_FREE char *edited = flag.count == 1 ? edited_word(&words, i, flag) : NULL;

		any_edited |= edited != NULL;
		if (any_edited && text_equal(flag.name, "ldflags"))
			strlist_add(&rewrite->words, edited ? edited : words.items[i]);
		if (edited)
			note_edit(rewrite);
	}
}

void go_keep_symbols(const struct go_command *command, const char *goflags, struct rewrite *rewrite)
{
	const struct strlist *words = command->words;

	*rewrite = (struct rewrite){ 0 };
	for (size_t i = 0; i < command->first_flag; i++)
		strlist_add(&rewrite->words, words->items[i]);
	add_edited_goflags(goflags, rewrite);
	for (size_t i = command->first_flag; i < command->flags_end;) {
		const struct flag flag = read_flag(words, i);
		AUTO_FREE char *edited = edited_word(words, i, flag);

		if (flag.count == 2)
			strlist_add(&rewrite->words, words->items[i++]);
		strlist_add(&rewrite->words, edited ? edited : words->items[i]);
		if (edited)
			note_edit(rewrite);
		i++;
	}
	strlist_extend(&rewrite->words, words, command->flags_end);
}

bool go_goes_around_cc(const struct go_command *command, const char *goflags)
{
	const char *const *signs = TEXTS("*-extld[= ]*", "gccgo", "*-compiler=gccgo*");
	bool found = text_matches_any(goflags, signs);

	for (size_t i = command->first_flag; i < command->flags_end; i++)
		found |= text_matches_any(command->words->items[i], signs);
	return found;
}

void go_ask_for_steps(const struct go_command *command, struct strlist *words)
{
	bool prints_json = false;

	for (size_t i = 0; i < command->flags_end; i++) {
		strlist_add(words, command->words->items[i]);
		note_switch(command->words->items[i], "json", &prints_json);
	}
	strlist_add(words, "-n");
	if (prints_json)
		strlist_add(words, "-json=false");
	strlist_extend(words, command->words, command->flags_end);
}

void go_list_targets(const char *steps, struct strlist *targets)
{
	AUTO(strlist_clear) struct strlist lines = { 0 };

	strlist_split(&lines, steps, "\n");
	for (size_t i = 0; i < lines.count; i++) {
		const char *line = lines.items[i];
		const char *target = text_after(line, "touch ");

		/* Names are not quoted, but those in Go's own work directory have no blank. */
		if (text_matches_any(line, TEXTS("mv $WORK/* *", "cp $WORK/* *")))
			target = strchr(strchr(line, '$'), ' ') + 1;
		if (target && !strlist_contains(targets, target))
			strlist_add(targets, target);
	}
}
