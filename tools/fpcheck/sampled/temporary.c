#include "sampled/temporary.h"

#include <errno.h>

#include "process/scratch.h"

FILE *temporary_open(struct error *error)
{
	AUTO(scratch_clear) struct scratch scratch = { 0 };
	AUTO_FREE char *path = scratch_path(&scratch, "copy", error);
	FILE *file = path ? fopen(path, "w+xe") : NULL;

	if (path && !file)
		error_set(error, "cannot make a temporary file: %s", strerror(errno));
	return file;
}
