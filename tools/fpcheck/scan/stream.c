#include "scan/stream.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#include "scan/bounds.h"
#include "scan/exhaustion.h"

enum {
	BLOCK_SIZE = 64 << 10,
	LARGEST_FIRST_ALLOCATION = 64 << 20,
};

const char *stream_archive_error(struct archive *archive)
{
	const char *message = archive_error_string(archive);

	return message ? message : "it is truncated or damaged";
}

/* NOLINTBEGIN(misc-no-recursion): no deeper than DEEPEST_NESTING */

static ssize_t read_disk(struct stream *stream, void *buffer, size_t size)
{
	struct disk *disk = stream->disk;
	const uint64_t start = stream->offset + stream->consumed;
	const ssize_t got = TEMP_FAILURE_RETRY(
		disk->path ? pread(disk->descriptor, buffer,
				   MIN(size, stream->size - stream->consumed), (off_t)start)
			   : read(disk->descriptor, buffer, size));

	if (got < 0) {
		error_set(&stream->error, "%s", strerror(errno));
	} else if (disk->progress && start + (uint64_t)got > disk->reached) {
		progress_advance(disk->progress, start + (uint64_t)got - disk->reached);
		disk->reached = start + (uint64_t)got;
	}
	return got;
}

static ssize_t read_archive(struct stream *stream, void *buffer, size_t size)
{
	const ssize_t got = archive_read_data(stream->archive, buffer, size);

	if (got < 0)
		error_set(&stream->error, "%s%s", stream->compressed ? "damaged data: " : "",
			  stream_archive_error(stream->archive));
	return got;
}

static ssize_t read_outer(struct stream *stream, void *buffer, size_t size)
{
	const size_t got =
		stream_read_up_to(stream->outer, buffer,
				  stream->size ? MIN(size, stream->size - stream->consumed) : size);

	return stream->outer->error.message ? -1 : (ssize_t)got;
}

static ssize_t read_source(struct stream *stream, void *buffer, size_t size)
{
	if (stream->disk)
		return read_disk(stream, buffer, size);
	if (stream->inflater)
		return inflater_read(stream->inflater, buffer, size, &stream->error);
	if (stream->archive)
		return read_archive(stream, buffer, size);
	if (stream->outer)
		return read_outer(stream, buffer, size);

	const size_t got = MIN(size, stream->memory.size - stream->consumed);
	if (got)
		memcpy(buffer, stream->memory.data + stream->consumed, got);
	return (ssize_t)got;
}

/* Past the head. */
static ssize_t read_some(struct stream *stream, void *buffer, size_t size)
{
	const ssize_t got = stream->error.message ? -1 : read_source(stream, buffer, size);
	const struct stream *source = stream->outer ? stream->outer : stream->compressed;

	if (got < 0) {
		if (source && source->error.message)
			error_set(&stream->error, "%s", source->error.message);
		return -1;
	}
	stream->consumed += (uint64_t)got;
	if (stream->size && stream->consumed > stream->size) {
		error_set(&stream->error, "it is longer than its header says");
		return -1;
	}
	hasher_add(&stream->hasher, (struct bytes){ buffer, (size_t)got });
	return got;
}

static struct bytes take_head(struct stream *stream, size_t most)
{
	const struct bytes taken = { stream->head + stream->head_given,
				     MIN(most, stream->head_size - stream->head_given) };

	stream->head_given += taken.size;
	return taken;
}

size_t stream_read_up_to(struct stream *stream, uint8_t *buffer, size_t size)
{
	const struct bytes head = take_head(stream, size);
	size_t done = head.size;

	if (head.size)
		memcpy(buffer, head.data, head.size);
	for (ssize_t got; done < size && (got = read_some(stream, buffer + done, size - done)) > 0;)
		done += (size_t)got;
	return done;
}

/* NOLINTEND(misc-no-recursion) */

struct bytes stream_peek(struct stream *stream)
{
	stream->head_size = stream_read_up_to(stream, stream->head, sizeof(stream->head));
	return (struct bytes){ stream->head, stream->head_size };
}

bool stream_read(struct stream *stream, void *buffer, size_t size)
{
	if (stream_read_up_to(stream, buffer, size) < size && !stream->error.message)
		error_set(&stream->error, "it is truncated");
	return !stream->error.message;
}

static uint8_t *block_of(struct stream *stream)
{
	if (!stream->block)
		stream->block = memory_resize(NULL, BLOCK_SIZE, 1);
	return stream->block;
}

bool stream_skip(struct stream *stream, uint64_t size)
{
	while (size && stream_read(stream, block_of(stream), MIN(size, BLOCK_SIZE)))
		size -= MIN(size, BLOCK_SIZE);
	return !stream->error.message;
}

uint8_t *stream_read_all(struct stream *stream, uint64_t most, size_t *size)
{
	/* Asking for one byte more reaches the end, where a checksum is verified. */
	const uint64_t goal = (stream->size ? stream->size : most) + 1;
	/* In steps, because the stated size may be a lie. */
	uint64_t room = stream->size ? LARGEST_FIRST_ALLOCATION : BLOCK_SIZE;
	uint8_t *data = NULL;
	size_t done = 0;

	for (bool is_full = stream->size <= most; is_full && done < goal; room *= 2) {
		const size_t step = MIN(room, goal);
		uint8_t *larger = realloc(data, step);

		if (!larger) {
			error_set(&stream->error, OUT_OF_MEMORY);
			break;
		}
		data = larger;
		done += stream_read_up_to(stream, data + done, step - done);
		is_full = done == step;
	}
	if (stream->size > most || done > most)
		error_set(&stream->error, "it is larger than the limit of %" PRIu64 " %s",
			  most / (most < GIB ? MIB : GIB), most < GIB ? "MiB" : "GiB");
	else if (done < stream->size && !stream->error.message)
		error_set(&stream->error, "it is truncated");
	if (!data || stream->error.message) {
		free(data);
		return NULL;
	}
	data[done] = '\0';
	*size = done;
	return memory_resize(data, done + 1, 1);
}

uint8_t *stream_take(struct stream *stream, uint64_t size, uint64_t most)
{
	AUTO(stream_clear) struct stream part = { .size = size, .outer = size ? stream : NULL };
	uint8_t *data = stream_read_all(&part, most, &(size_t){ 0 });

	if (!data)
		error_set(&stream->error, "%s", part.error.message);
	return data;
}

static bool next_block(void *context, struct bytes *block)
{
	struct stream *stream = context;

	*block = take_head(stream, SIZE_MAX);
	if (block->size == 0) {
		const ssize_t got = read_some(stream, block_of(stream), BLOCK_SIZE);

		*block = (struct bytes){ stream->block, got < 0 ? 0 : (size_t)got };
	}

	size_t zeros = 0;
	while (zeros < block->size && block->data[block->size - 1 - zeros] == 0)
		zeros++;
	if (zeros < block->size)
		stream->data_end = stream->consumed - zeros;
	return block->size || !stream->error.message;
}

bool stream_drain(struct stream *stream, uint64_t most)
{
	struct bytes block = { 0 };

	for (const uint64_t start = stream->consumed; stream->consumed - start <= most;) {
		if (!next_block(stream, &block) || block.size == 0)
			return true;
	}
	return false;
}

void stream_start_hashing(struct stream *stream, unsigned algorithms)
{
	hasher_start(&stream->hasher, algorithms);
	hasher_add(&stream->hasher, (struct bytes){ stream->head, stream->head_size });
}

void stream_finish_hashing(struct stream *stream, struct digests *digests)
{
	if (stream->hasher.algorithms && stream_drain(stream, UINT64_MAX) && !stream->error.message)
		hasher_finish(&stream->hasher, digests);
	stream->hasher.algorithms = 0;
}

static la_int64_t skip_blocks(struct archive *archive, void *context, la_int64_t wanted)
{
	struct stream *stream = context;
	const uint64_t skipped = MIN((uint64_t)wanted, stream->size - stream->consumed);

	(void)archive;
	stream->consumed += skipped;
	return (la_int64_t)skipped;
}

static la_ssize_t give_block(struct archive *archive, void *context, const void **data)
{
	const struct stream *stream = context;
	struct bytes block = { 0 };

	if (next_block(context, &block)) {
		*data = block.data;
		return (la_ssize_t)block.size;
	}
	archive_set_error(archive, EIO, "%s", stream->error.message);
	return -1;
}

void stream_decompress(struct stream *plain, struct stream *compressed, struct file_format format)
{
	struct archive_entry *header = NULL;

	plain->compressed = compressed;
	if (!format.filter) {
		plain->inflater = inflater_open(!format.is_bare, next_block, compressed);
		return;
	}
	plain->archive = memory_checked(archive_read_new());
	archive_read_support_format_raw(plain->archive);
	archive_read_support_format_empty(plain->archive);
	/* Otherwise it would start another program on these bytes. */
	if (format.filter(plain->archive) != ARCHIVE_OK) {
		error_set(&plain->error, "this build of libarchive cannot read %s", format.name);
		return;
	}

	const int opened = archive_read_open(plain->archive, compressed, NULL, give_block, NULL);
	const int status =
		opened == ARCHIVE_OK ? archive_read_next_header(plain->archive, &header) : opened;
	if (status == ARCHIVE_EOF) {
		archive_read_free(plain->archive);
		plain->archive = NULL;
	} else if (status != ARCHIVE_OK) {
		error_set(&plain->error, "the %s data is damaged: %s", format.name,
			  stream_archive_error(plain->archive));
	} else if (archive_filter_code(plain->archive, 0) == ARCHIVE_FILTER_NONE) {
		error_set(&plain->error, "its %s header is damaged", format.name);
	}
}

struct archive *stream_open_archive(struct stream *stream, struct error *error)
{
	struct archive *archive = memory_checked(archive_read_new());

	/* Not all formats, so that the program links statically without the XML libraries. */
	archive_read_support_format_ar(archive);
	archive_read_support_format_cpio(archive);
	archive_read_support_format_tar(archive);
	if (archive_read_open2(archive, stream, NULL, give_block,
			       stream_is_stored(stream) ? skip_blocks : NULL, NULL) == ARCHIVE_OK)
		return archive;
	error_set(error, "it cannot be read as a tar file, a package or an image: %s",
		  stream_archive_error(archive));
	archive_read_free(archive);
	return NULL;
}

void stream_clear(struct stream *stream)
{
	if (stream->compressed)
		archive_read_free(stream->archive);
	inflater_close(stream->inflater);
	free(stream->block);
	error_clear(&stream->error);
}
