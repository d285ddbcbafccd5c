#include "output/replacement.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/path.h"
#include "base/text.h"

bool replacement_open(struct replacement *file, const char *path, struct error *error)
{
	struct stat status;
	const bool exists = stat(path, &status) == 0;
	const bool is_direct =
		(exists && !S_ISREG(status.st_mode)) || text_starts_with(path, "/dev/");
	AUTO_FREE char *real = is_direct ? text_copy(path) : path_resolve(path);
	AUTO_FREE char *draft = text_format("%s.%d.tmp", real, (int)getpid());

	*file = (struct replacement){ .stream =
					      is_direct ? fopen(path, "ae") : fopen(draft, "wxe") };
	if (!file->stream && errno == EEXIST)
		return FAIL(error,
			    "cannot write %s: it is named for two outputs, or %s is in the way",
			    path, draft);
	if (!file->stream)
		return FAIL(error, "cannot write %s: %s", path, strerror(errno));
	file->path = text_copy(real);
	file->draft = is_direct ? NULL : text_copy(draft);
	if (exists && !is_direct)
		fchmod(fileno(file->stream), status.st_mode & ACCESSPERMS);
	return true;
}

bool replacement_commit(struct replacement *file, struct error *error)
{
	const bool was_written = !ferror(file->stream);
	const bool is_closed = fclose(file->stream) == 0;

	file->stream = NULL;
	if (!was_written || !is_closed || (file->draft && rename(file->draft, file->path) != 0))
		return FAIL(error, "cannot write %s: %s", file->path, strerror(errno));
	text_replace(&file->draft, NULL);
	return true;
}

void replacement_discard(struct replacement *file)
{
	if (file->stream)
		fclose(file->stream);
	if (file->draft)
		unlink(file->draft);
	free(file->draft);
	free(file->path);
}
