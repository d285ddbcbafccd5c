#include "process/injected.h"

#include <unistd.h>

#include "base/text.h"

char *injected_real_file(const char *file)
{
	AUTO_FREE char *real = text_format("%s" INJECTED_SUFFIX, file);

	return access(real, F_OK) == 0 ? text_copy(real) : NULL;
}
