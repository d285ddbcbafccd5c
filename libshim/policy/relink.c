#include "policy/relink.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "argv/cc_rewrite.h"
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"

/* With -v, the driver shows the names that it made up for the objects of its sources. */
static void list_temporary_objects(struct relink *relink, char *transcript, const char *map_option,
				   const char *directory)
{
	for (const char *line; (line = strsep(&transcript, "\n"));) {
		if (line[0] != ' ' || !strstr(line, map_option))
			continue;
		strlist_clear(&relink->temporary_objects);
		for (const char *at = line; (at = strstr(at, directory)); at++) {
			const size_t length =
				strlen(directory) + strcspn(at + strlen(directory), " \"");
			AUTO_FREE char *path = text_copy_bytes(at, length);

			if (text_ends_with(path, ".o") && !text_equal(path, relink->output))
				strlist_add(&relink->temporary_objects, path);
		}
	}
}

bool relink_run(struct relink *relink, const struct link *link, struct error *error)
{
	AUTO(rewrite_clear) struct rewrite again = { 0 };

	*relink = (struct relink){ .output = scratch_path(link->tool.scratch, "output", error) };
	if (!relink->output)
		return false;

	AUTO_FREE char *directory = path_directory(relink->output);
	AUTO_FREE char *map_path = path_join(directory, "map");
	AUTO_FREE char *map_option = text_format("-Map=%s", map_path);
	if (link->driver) {
		const struct cc_edits edits = {
			.linker = LD_EDIT_FOR_RELINK,
			.extra = TEXTS("-v", "-Xlinker", map_option, "-o", relink->output),
		};
		cc_rewrite(link->driver, edits, &again);
	} else {
		ld_rewrite(link->words, LD_EDIT_FOR_RELINK, &again);
		rewrite_add(&again, map_option);
		rewrite_add(&again, "-o");
		rewrite_add(&again, relink->output);
	}

	if (link->stdin_copy)
		lseek(link->stdin_copy, 0, SEEK_SET);
	setenv(LINK_CLAIM_VARIABLE, LINK_ANY_OUTPUT, 1);

	const struct capture capture = { link->stdin_copy, true, directory };
	AUTO_FREE char *transcript = command_capture(&link->tool, &again.words, capture, error);
	if (!transcript)
		return FAIL(error, "linking again to find where its functions came from: %s",
			    error->message);
	list_temporary_objects(relink, transcript, map_option, directory);

	AUTO_CLOSE const int map = open(map_path, O_RDONLY | O_CLOEXEC);
	size_t size;
	relink->map_text = map < 0 ? NULL : file_read_all(map, &size);
	return relink->map_text || FAIL(error, "cannot read the linker's map: %s", strerror(errno));
}

void relink_clear(struct relink *relink)
{
	free(relink->output);
	free(relink->map_text);
	strlist_clear(&relink->temporary_objects);
}
