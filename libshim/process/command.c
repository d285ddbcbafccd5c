#include "process/command.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/text.h"

enum {
	/* Half of the least that Linux allows for arguments and environment together. */
	MOST_INLINE_BYTES = 64 * 1024,
};

static bool fits_inline(const struct strlist *words)
{
	size_t size = 0;

	for (size_t i = 0; i < words->count; i++)
		size += strlen(words->items[i]) + 1 + sizeof(char *);
	return size <= MOST_INLINE_BYTES;
}

/* rustup reads its +toolchain, and clippy-driver its rustc, before any response file. */
static size_t leading_words(const struct command *command, const struct strlist *words)
{
	return command->syntax == RESPONSE_LINES && words->count &&
	       (words->items[0][0] == '+' || text_ends_with(words->items[0], "rustc"));
}

bool command_add_response_file(const struct command *command, const char *text,
			       struct strlist *argv, struct error *error)
{
	AUTO_FREE char *path = scratch_path(command->scratch, "arguments", error);

	if (!path)
		return false;

	AUTO_CLOSE const int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
	if (file < 0 || !file_write_all(file, text, strlen(text)))
		return FAIL(error, "cannot write %s: %s", path, strerror(errno));
	strlist_take(argv, text_format("@%s", path));
	return true;
}

bool command_argv(const struct command *command, const struct strlist *words, struct strlist *argv,
		  struct error *error)
{
	const size_t lead = leading_words(command, words);
	const struct strlist rest = { lead ? words->items + lead : words->items,
				      words->count - lead, 0 };
	AUTO_FREE char *text = fits_inline(words) ? NULL : response_join(&rest, command->syntax);

	strlist_extend(argv, command->prefix, 0);
	if (!text) {
		strlist_extend(argv, words, 0);
		return true;
	}

	if (lead)
		strlist_add(argv, words->items[0]);
	return command_add_response_file(command, text, argv, error);
}

char *command_capture(const struct command *command, const struct strlist *words,
		      struct capture capture, struct error *error)
{
	AUTO(strlist_clear) struct strlist argv = { 0 };

	return command_argv(command, words, &argv, error) ? process_capture(&argv, capture, error)
							  : NULL;
}
