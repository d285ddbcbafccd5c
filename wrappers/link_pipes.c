#include "link_pipes.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"

static bool replace_with_copy(int descriptor)
{
	size_t size = 0;
	AUTO_FREE char *content = file_read_all(descriptor, &size);
	AUTO_CLOSE const int copy = content ? file_in_memory(content, size) : -1;

	return copy >= 0 && dup2(copy, descriptor) == descriptor;
}

/* The shell's <(command), alone or as the value of an option. */
static void copy_named_pipes(const char *word)
{
	static const char prefix[] = "/dev/fd/";

	for (const char *at = word; (at = strstr(at, prefix)); at++) {
		const long number = strtol(at + strlen(prefix), NULL, 10);
		const int descriptor =
			number > STDERR_FILENO && number < INT_MAX ? (int)number : -1;
		struct stat status;

		if (fstat(descriptor, &status) == 0 && S_ISFIFO(status.st_mode) &&
		    (fcntl(descriptor, F_GETFL) & O_ACCMODE) == O_RDONLY)
			replace_with_copy(descriptor);
	}
}

void link_pipes_copy(const struct strlist *words, const struct cc_command *driver)
{
	for (size_t i = 0; !driver && i < words->count; i++)
		copy_named_pipes(words->items[i]);
	for (size_t i = 0; driver && i < driver->arguments.count; i++) {
		const struct cc_argument *argument = &driver->arguments.items[i];

		/* A macro's text names no input. */
		for (size_t j = 0; argument->role != CC_DEFINE && j < argument->count; j++)
			copy_named_pipes(words->items[argument->first + j]);
	}
}
