#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/text.h"

enum {
	READ_SIZE = 8192,
	/* So that /dev/zero ends in an error and not in the OOM killer. */
	LARGEST_FILE = 1 << 30,
};

char *file_read_all(int descriptor, size_t *size)
{
	ARRAY_OF(char) content = { 0 };

	while (content.count < LARGEST_FILE) {
		ARRAY_RESERVE(&content, content.count < READ_SIZE ? READ_SIZE : content.count + 1);

		const ssize_t got =
			TEMP_FAILURE_RETRY(read(descriptor, content.items + content.count,
						content.capacity - content.count));
		if (got < 0)
			break;
		if (got == 0) {
			content.items[content.count] = '\0';
			*size = content.count;
			return content.items;
		}
		content.count += (size_t)got;
	}

	const int cause = content.count < LARGEST_FILE ? errno : EFBIG;
	free(content.items);
	errno = cause;
	return NULL;
}

char *file_read_path(const char *path, size_t *size)
{
	AUTO_CLOSE const int file = open(path, O_RDONLY | O_CLOEXEC);

	return file < 0 ? NULL : file_read_all(file, size);
}

bool file_write_all(int descriptor, const void *data, size_t size)
{
	for (size_t done = 0; done < size;) {
		const ssize_t wrote = TEMP_FAILURE_RETRY(
			write(descriptor, (const char *)data + done, size - done));

		if (wrote < 0)
			return false;
		done += (size_t)wrote;
	}
	return true;
}

bool file_replace(const char *path, const void *data, size_t size)
{
	AUTO_FREE char *draft = text_format("%s.fpcc-%d", path, (int)getpid());
	const int file =
		open(draft, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, DEFFILEMODE);

	if (file < 0)
		return false;

	const bool is_written = file_write_all(file, data, size);
	if (close(file) == 0 && is_written && rename(draft, path) == 0)
		return true;

	const int cause = errno;
	unlink(draft);
	errno = cause;
	return false;
}

int file_in_memory(const void *data, size_t size)
{
	const int descriptor = memfd_create("fpcc", MFD_CLOEXEC);

	if (descriptor < 0 ||
	    (file_write_all(descriptor, data, size) && lseek(descriptor, 0, SEEK_SET) == 0))
		return descriptor;
	close(descriptor);
	return -1;
}

/* Anyone can leave a file in /tmp, above someone else's build. */
bool file_owner_is_trusted(uid_t owner)
{
	struct stat directory;

	return owner == 0 || owner == geteuid() ||
	       (stat(".", &directory) == 0 && owner == directory.st_uid);
}
