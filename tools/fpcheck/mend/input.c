#include "mend/input.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/text.h"
#include "sampled/temporary.h"

bool input_open(struct input *input, const char *path, struct error *error)
{
	const int descriptor =
		text_equal(path, "-") ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);

	if (descriptor < 0)
		return FAIL(error, "%s", strerror(errno));
	input->disk.descriptor = descriptor;
	input->stored.disk = &input->disk;
	input->plain = &input->stored;
	fstat(descriptor, &input->status);
	if (S_ISDIR(input->status.st_mode))
		return FAIL(error, "it is a directory; record without --threads and --kcore");
	input->head = stream_peek(input->plain);

	const struct file_format format = sniff(input->head, path);
	if (format.kind == KIND_COMPRESSED) {
		input->plain = &input->unpacked;
		stream_decompress(input->plain, &input->stored, format);
		input->head = stream_peek(input->plain);
	}
	if (input->head.size == 0)
		return FAIL(error, "%s",
			    input->plain->error.message ? input->plain->error.message
							: "it is empty");
	return true;
}

/* Damage counts as the end. Its cause stays in the stream. */
static ssize_t read_plain(void *context, char *buffer, size_t size)
{
	return (ssize_t)stream_read_up_to(((struct input *)context)->plain, (uint8_t *)buffer,
					  size);
}

static FILE *copy_to_disk(struct input *input, struct error *error)
{
	FILE *file = input->file = temporary_open(error);
	uint8_t block[BUFSIZ];

	for (size_t size; file && !ferror(file) &&
			  (size = stream_read_up_to(input->plain, block, sizeof(block)));)
		fwrite(block, 1, size, file);
	if (!file || (!ferror(file) && fseeko(file, 0, SEEK_SET) == 0))
		return file;
	error_set(error, "cannot copy it to a temporary file: %s", strerror(errno));
	return NULL;
}

FILE *input_as_file(struct input *input, bool must_seek, struct error *error)
{
	if (!must_seek)
		return input->file = memory_checked(fopencookie(
			       input, "r", (cookie_io_functions_t){ .read = read_plain }));
	if (input->plain != &input->stored || lseek(input->disk.descriptor, 0, SEEK_SET) != 0)
		return copy_to_disk(input, error);
	return input->file = memory_checked(fdopen(dup(input->disk.descriptor), "r"));
}

void input_close(struct input *input)
{
	if (input->file)
		fclose(input->file);
	if (input->plain)
		close(input->disk.descriptor);
	stream_clear(&input->unpacked);
	stream_clear(&input->stored);
}
