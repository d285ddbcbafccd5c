#include "process/self.h"

#include <errno.h>
#include <sys/auxv.h>

#include "base/path.h"

const char *self_invoked_path(void)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel passes the pointer as a number */
	const char *path = (const char *)getauxval(AT_EXECFN);

	return path ? path : program_invocation_name;
}

const char *self_real_path(void)
{
	static char *path;

	if (!path)
		path = path_read_link("/proc/self/exe");
	/* Build roots often have no /proc. */
	if (!path)
		path = path_resolve(self_invoked_path());
	return path;
}
