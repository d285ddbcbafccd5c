#include "origin/relink.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "argv/cc_rewrite.h"
#include "base/path.h"
#include "base/text.h"

static const struct capture unjudged = { .with_stderr = true, .assignment = LINK_CLAIM_ANY };

void relink_rewrite(const struct link *link, enum ld_edit edit, const char *output,
		    const char *map_path, struct rewrite *rewrite)
{
	AUTO(strlist_clear) struct strlist extra = { 0 };

	if (output) {
		strlist_add(&extra, "-o");
		strlist_add(&extra, output);
	}
	if (map_path && link->driver)
		strlist_add(&extra, "-Xlinker");
	if (map_path)
		strlist_take(&extra, text_format("-Map=%s", map_path));
	if (link->driver) {
		const struct cc_edits edits = { .linker = edit,
						.extra = (const char *const *)extra.items };

		cc_rewrite(link->driver, edits, rewrite);
		return;
	}
	ld_rewrite(link->words, edit, rewrite);
	for (size_t i = 0; i < extra.count; i++)
		rewrite_add(rewrite, extra.items[i]);
}

char *relink_capture(const struct command *tool, const struct strlist *words, struct error *error)
{
	return command_capture(tool, words, unjudged, error);
}

/* Nothing is quoted, so the file system says which blanks are inside a name. */
static void split_zig_line(const char *text, struct strlist *line)
{
	AUTO(strlist_clear) struct strlist pieces = { 0 };

	strlist_split(&pieces, text, " ");
	for (size_t i = 0; i < pieces.count; i++) {
		AUTO_FREE char *joined = text_copy(pieces.items[i]);
		size_t last = i;

		while (joined[0] != '-' && access(joined, F_OK) != 0 && last + 1 < pieces.count &&
		       pieces.items[last + 1][0] != '-')
			text_replace(&joined, text_format("%s %s", joined, pieces.items[++last]));
		if (access(joined, F_OK) == 0) {
			strlist_add(line, joined);
			i = last;
		} else {
			strlist_add(line, pieces.items[i]);
		}
	}
}

bool relink_read_zig_line(const char *transcript, struct strlist *line, struct error *error)
{
	AUTO(strlist_clear) struct strlist lines = { 0 };
	const char *found = NULL;

	strlist_split(&lines, transcript, "\n");
	for (size_t i = lines.count; !found && i-- > 0;) {
		found = text_after(lines.items[i], "ld.lld ");
		found = found ? found : text_after(lines.items[i], "zig ld ");
	}
	if (found)
		split_zig_line(found, line);
	return found || FAIL(error, "zig did not show its linker's command");
}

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

/* The last command with an output is the link. */
static bool read_driver_line(const char *transcript, struct strlist *line)
{
	AUTO(strlist_clear) struct strlist commands = { 0 };

	split_commands(transcript, &commands);
	for (size_t i = commands.count; i-- > 0;) {
		AUTO(strlist_clear) struct strlist words = { 0 };

		response_split(commands.items[i], RESPONSE_GNU, &words);
		if (strlist_contains(&words, "-o")) {
			strlist_extend(line, &words, 1);
			return true;
		}
	}
	return false;
}

/* zig takes -### for its compiler alone, and links all the same. Its cache has the objects. */
bool relink_ask_zig(const struct link *link, struct strlist *line, struct error *error)
{
	AUTO(rewrite_clear) struct rewrite again = { 0 };
	AUTO_FREE char *output = scratch_path(link->tool.scratch, "output", error);

	if (!output)
		return false;
	relink_rewrite(link, LD_EDIT_FOR_RELINK, output, NULL, &again);
	setenv("ZIG_VERBOSE_LINK", "1", 1);

	AUTO_FREE char *transcript = relink_capture(&link->tool, &again.words, error);
	return transcript && relink_read_zig_line(transcript, line, error);
}

bool relink_ask_driver(const struct link *link, struct strlist *line, struct error *error)
{
	AUTO(rewrite_clear) struct rewrite question = { 0 };
	AUTO(strlist_clear) struct strlist argv = { 0 };
	AUTO(strlist_clear) struct strlist words = { 0 };
	AUTO(expansion_clear) struct expansion expansion = { 0 };
	/* zig links all the same, and gcc would print the name of the user's output unquoted. */
	AUTO_FREE char *output = scratch_path(link->tool.scratch, "output", error);
	const struct cc_edits edits = { .linker = LD_EDIT_FOR_RELINK,
					.extra = TEXTS("-###", "-o", output) };

	if (!output)
		return false;
	cc_rewrite(link->driver, edits, &question);

	/* Given a response file, gcc would hide the linker's inputs in one of its own. */
	strlist_extend(&argv, link->tool.prefix, 0);
	strlist_extend(&argv, &question.words, 0);

	AUTO_FREE char *answer = process_capture(
		&argv, (struct capture){ .with_stderr = true, .any_status = true }, error);
	if (!answer)
		answer = relink_capture(&link->tool, &question.words, error);
	if (!answer)
		return false;
	if (strstr(answer, "zig\" \"-cc1") || strstr(answer, "ld.lld --error-limit"))
		return relink_ask_zig(link, line, error);
	if (!read_driver_line(answer, &words))
		return FAIL(error, "%s -### shows no linker", link->tool.prefix->items[0]);
	if (!response_expand(&words, RESPONSE_GNU, PIPES_LEAVE, &expansion, error))
		return false;
	strlist_extend(line, &expansion.words, 0);
	return true;
}

/* On a full disk a linker may die of SIGBUS, or cut its map short without a word. */
bool relink_conclude(const struct link *link, bool has_run, struct error *error)
{
	const char *directory = link->tool.scratch->directory;
	struct stat output = { 0 };
	struct statvfs disk;

	/* A link that fails removes what it wrote, and so gives that room back. */
	if (!has_run)
		stat(link->output, &output);
	if (directory && statvfs(directory, &disk) == 0 && disk.f_blocks &&
	    disk.f_bavail * disk.f_frsize <= 2 * (uint64_t)output.st_size) {
		AUTO_FREE char *parent = path_directory(directory);

		error_set(error, "%s: %s; free some, or set TMPDIR to another directory", parent,
			  strerror(ENOSPC));
	} else if (has_run) {
		return true;
	}
	return FAIL(error, "linking again to find where its functions came from: %s",
		    error->message);
}
