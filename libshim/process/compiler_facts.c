#include "process/compiler_facts.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "argv/cc_rewrite.h"
#include "base/path.h"
#include "base/text.h"
#include "process/cache.h"
#include "process/process.h"

/* An entry is a symbolic link whose text is the answer: one call reads it, one writes it whole. */
static char *cache_entry(const struct real_tool *compiler, const char *question)
{
	AUTO_FREE char *directory = cache_directory();
	AUTO_FREE char *identity = real_tool_identity(compiler->path);
	AUTO_FREE char *key = text_format("%s %s", identity, question);

	return directory ? text_format("%s/%016" PRIx64, directory, text_hash(key)) : NULL;
}

static void remember(const char *entry, const char *answer)
{
	/* If this fails, the next compile asks again. */
	if (entry && symlink(answer, entry) != 0)
		return;
}

static char *ask(const struct real_tool *compiler, const char *const *words, struct capture capture,
		 struct error *error)
{
	AUTO(strlist_clear) struct strlist argv = { 0 };

	strlist_add(&argv, compiler->path);
	for (; *words; words++)
		strlist_add(&argv, *words);
	return process_capture(&argv, capture, error);
}

static bool is_triplet(const char *text)
{
	static const char letters[] =
		"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_.+-";

	return text[0] && !text[strspn(text, letters)];
}

/* Some tools print a banner first, and zig prints the answer and then fails. */
static char *find_triplet(const char *answer)
{
	AUTO(strlist_clear) struct strlist lines = { 0 };
	const char *found = NULL;

	strlist_split(&lines, answer, "\r\n");
	for (size_t i = 0; i < lines.count; i++) {
		if (is_triplet(lines.items[i]) && (!found || !strchr(found, '-')))
			found = lines.items[i];
	}
	return found ? text_copy(found) : NULL;
}

/* A configuration file of clang may name the target. `key` gets what the answer depends on. */
static void list_configuration(const struct cc_command *command, struct strlist *words,
			       struct strlist *key)
{
	for (size_t i = 0; i < command->arguments.count; i++) {
		const struct cc_argument *argument = &command->arguments.items[i];

		if (argument->role == CC_CONFIG) {
			cc_copy_argument(command, argument, words);
			strlist_take(key, real_tool_identity(argument->value));
		}
	}
}

static char *ask_triplet(const struct real_tool *compiler, struct strlist *words,
			 struct strlist *key, struct error *error)
{
	strlist_add(words, "-dumpmachine");
	strlist_extend(key, words, 0);

	AUTO_FREE char *question = strlist_join(key, " ");
	AUTO_FREE char *entry = cache_entry(compiler, question);
	char *triplet = entry ? path_read_link(entry) : NULL;

	if (triplet)
		return triplet;

	const char *const *question_words = (const char *const *)words->items;
	AUTO_FREE char *answer =
		ask(compiler, question_words, (struct capture){ .any_status = true }, error);
	triplet = answer ? find_triplet(answer) : NULL;
	if (triplet && text_matches_any(triplet, TEXTS("*-linux*", "*-*-*"))) {
		remember(entry, triplet);
		return triplet;
	}

	/* A shorter name, such as "avr", counts only from a tool that succeeds. */
	AUTO_FREE char *whole =
		ask(compiler, question_words, (struct capture){ .with_stderr = true }, error);
	if (whole && triplet) {
		remember(entry, triplet);
		return triplet;
	}
	if (whole)
		error_set(error, "%s printed %s%.*s", compiler->path,
			  whole[0] ? "no target, but: " : "nothing", (int)strcspn(whole, "\r\n"),
			  whole);
	free(triplet);
	return NULL;
}

/* The first of the words names the question. */
static bool compiler_accepts(const struct real_tool *compiler, const char *const *words)
{
	AUTO(error_clear) struct error refusal = { 0 };
	AUTO_FREE char *entry = cache_entry(compiler, words[0]);
	AUTO_FREE char *known = entry ? path_read_link(entry) : NULL;

	if (known)
		return text_equal(known, "yes");

	AUTO_FREE char *output = ask(compiler, words, (struct capture){ 0 }, &refusal);
	remember(entry, output ? "yes" : "no");
	return output != NULL;
}

bool compiler_writes_maps(const struct real_tool *compiler)
{
	return compiler->family == FAMILY_GCC || compiler->family == FAMILY_CLANG ||
	       compiler_accepts(compiler, TEXTS("-Wl,-Map=/dev/null", "-Wl,--version"));
}

bool compiler_target(const struct real_tool *compiler, const struct cc_command *command,
		     struct target *target, struct error *error)
{
	AUTO(strlist_clear) struct strlist words = { 0 };
	AUTO(strlist_clear) struct strlist key = { 0 };

	list_configuration(command, &words, &key);

	const char *by_name = words.count ? NULL : compiler->triplet;
	const char *triplet = command->target ? command->target : by_name;
	const bool is_configured = words.count != 0;
	AUTO_FREE char *asked = triplet ? NULL : ask_triplet(compiler, &words, &key, error);
	/* The compile will fail for the same cause, and say so in the compiler's own words. */
	if (!triplet && !asked && is_configured)
		triplet = FPCC_HOST;
	if (!triplet && !asked)
		return FAIL(error, "cannot learn the compiler's target with -dumpmachine: %s",
			    error->message);
	*target = target_for(triplet ? triplet : asked, command->word_size);
	if (target->leaf_if_accepted)
		target->leaf = command->target || compiler->family == FAMILY_CLANG ||
			       compiler_accepts(compiler, TEXTS(FLAG_LEAF_FRAME_POINTER, "-E",
								"-xc", "/dev/null"));
	return true;
}
