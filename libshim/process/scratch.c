#include "process/scratch.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/path.h"
#include "base/text.h"
#include "process/process.h"

enum {
	OPEN_DIRECTORIES = 8,
};

/* Like the compilers, it goes on to the usual places if $TMPDIR is no good. */
static bool create(struct scratch *scratch, struct error *error)
{
	const char *const parents[] = { getenv("TMPDIR"), "/tmp", "/var/tmp", "." };
	AUTO_FREE char *working = path_working_directory();

	process_hold_signals();
	for (size_t i = 0; i < ARRAY_SIZE(parents); i++) {
		if (!parents[i] || !parents[i][0])
			continue;

		AUTO_FREE char *parent = path_absolute(working, parents[i]);
		AUTO_FREE char *name = path_join(parent, "fpcc-XXXXXX");
		/* GNU ld takes a percent sign in a map's path for the output's name. */
		if (!strchr(name, '%') && mkdtemp(name)) {
			scratch->directory = text_copy(name);
			return true;
		}
	}
	error_set(error, "cannot create a temporary directory: %s", strerror(errno));
	process_release_signals();
	return false;
}

char *scratch_path(struct scratch *scratch, const char *name, struct error *error)
{
	if (!scratch->directory && !create(scratch, error))
		return NULL;

	/* To remove a directory takes milliseconds on some disks, and most links need one file. */
	if (scratch->files++ == 0)
		return path_join(scratch->directory, name);

	AUTO_FREE char *directory = text_format("%s/.%u", scratch->directory, scratch->files);
	if (mkdir(directory, S_IRWXU) == 0)
		return path_join(directory, name);
	error_set(error, "cannot create %s: %s", directory, strerror(errno));
	return NULL;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *where)
{
	(void)status;
	(void)type;
	(void)where;
	remove(path);
	return 0;
}

void scratch_clear(struct scratch *scratch)
{
	if (!scratch->directory)
		return;
	nftw(scratch->directory, remove_entry, OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS);
	text_replace(&scratch->directory, NULL);
	process_release_signals();
}
