#include "runtime/java_version.h"

#include <stdlib.h>
#include <string.h>

#include "base/mapped_file.h"
#include "base/path.h"
#include "base/text.h"
#include "process/search_path.h"

/* From the file `release` beside its bin directory. Java 8 calls itself 1.8, and so gives 1. */
static long version_of(const char *java)
{
	static const char label[] = "JAVA_VERSION=\"";
	AUTO_FREE char *resolved = path_resolve(java);
	AUTO_FREE char *directory = path_directory(resolved);
	AUTO_FREE char *path = path_join(directory, "../release");
	AUTO_FREE char *text = mapped_file_read_text(path);
	const char *line = text ? strstr(text, label) : NULL;

	return line ? strtol(line + strlen(label), NULL, 10) : 0;
}

long java_version_for(const char *command)
{
	const bool is_java = command && text_equal(path_base(command), "java");
	const char *home = getenv("JAVA_HOME");

	if (is_java && strchr(command, '/'))
		return version_of(command);

	AUTO_FREE char *on_path = search_path_find("java");
	const long first = on_path ? version_of(on_path) : 0;
	if (is_java || !home || !home[0])
		return first;

	AUTO_FREE char *in_home = path_join(home, "bin/java");
	const long second = version_of(in_home);
	return on_path && first < second ? first : second;
}
