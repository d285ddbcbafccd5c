#include "base/mapped_file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "base/text.h"

bool mapped_file_open(struct mapped_file *file, const char *path, struct error *error)
{
	/* O_NONBLOCK, or a FIFO would hang before it can be refused. */
	AUTO_CLOSE const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
	struct stat status;

	*file = (struct mapped_file){ 0 };
	if (descriptor < 0 || fstat(descriptor, &status) != 0)
		return FAIL(error, "%s", strerror(errno));
	if (S_ISDIR(status.st_mode))
		return FAIL(error, "%s", strerror(EISDIR));
	if (!S_ISREG(status.st_mode))
		return FAIL(error, "not a regular file");
	if (status.st_size == 0)
		return true;

	/* Writable and private, because libelf takes memory that it is free to change. */
	const size_t size = (size_t)status.st_size;
	void *mapping = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE,
			     descriptor, 0);
	if (mapping == MAP_FAILED)
		return FAIL(error, "cannot map the file: %s", strerror(errno));
	*file = (struct mapped_file){ .bytes = { mapping, size }, .mapping = mapping };
	return true;
}

void mapped_file_close(struct mapped_file *file)
{
	if (file->mapping)
		munmap(file->mapping, file->bytes.size);
	*file = (struct mapped_file){ 0 };
}

char *mapped_file_read_text(const char *path)
{
	AUTO(error_clear) struct error ignored = { 0 };
	AUTO(mapped_file_close) struct mapped_file file = { 0 };

	if (!mapped_file_open(&file, path, &ignored))
		return NULL;

	const struct bytes text = bytes_after_byte_order_mark(file.bytes);
	return text_copy_bytes(text.size ? (const char *)text.data : "", text.size);
}
