#include "process/real_tool.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "base/text.h"

char *real_tool_identity(const char *path)
{
	struct stat status;

	if (stat(path, &status) != 0)
		status = (struct stat){ 0 };
	return text_format("%s %ju %jd %jd.%ld", path, (uintmax_t)status.st_ino,
			   (intmax_t)status.st_size, (intmax_t)status.st_mtim.tv_sec,
			   status.st_mtim.tv_nsec);
}

void real_tool_clear(struct real_tool *tool)
{
	free(tool->path);
	free(tool->launcher);
	free(tool->triplet);
	*tool = (struct real_tool){ 0 };
}
