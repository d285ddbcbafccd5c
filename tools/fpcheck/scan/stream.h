/* Bytes that are read once, in order: from a file, an archive, a decompressor or memory. */
#pragma once

#include "base/error.h"
#include "scan/digest.h"
#include "scan/inflater.h"
#include "scan/progress.h"
#include "scan/sniff.h"

/* An open file, which the streams of its members share. */
struct disk {
	const char *path; /* NULL for stdin, which can be read only in order */
	int descriptor;
	struct progress_bar *progress; /* or NULL */
	uint64_t reached;
};

/* Starts zeroed, but for its size and one source, or stream_decompress(). */
struct stream {
	uint64_t size; /* as the file system or a header states it; 0 if none does */

	struct disk *disk; /* from `offset` on */
	uint64_t offset;
	struct archive *archive; /* the member that it is at */
	struct stream *outer;    /* what it has not given yet */
	struct bytes memory;

	struct stream *compressed;
	struct inflater *inflater;
	uint64_t consumed;
	uint64_t data_end; /* of the last byte but zero that libarchive got, or a drain met */
	uint8_t head[SNIFF_SIZE];
	size_t head_size;
	size_t head_given;
	uint8_t *block;
	struct hasher hasher;
	struct error error;
};

/* Whether its bytes lie in a file as they are, and so can be read again. */
static inline bool stream_is_stored(const struct stream *stream)
{
	return stream->disk && stream->disk->path;
}

/* Reads the first bytes, which are then still to come for the functions below. */
struct bytes stream_peek(struct stream *stream);

/* Fewer only at the end, or on failure. */
size_t stream_read_up_to(struct stream *stream, uint8_t *buffer, size_t size);

/* These fail if the stream ends too early. */
bool stream_read(struct stream *stream, void *buffer, size_t size);
bool stream_skip(struct stream *stream, uint64_t size);

/* Adds a NUL. The caller frees the result; NULL on failure, as with more than `most` bytes. */
uint8_t *stream_read_all(struct stream *stream, uint64_t most, size_t *size);

/* The same for the next `size` bytes alone. */
uint8_t *stream_take(struct stream *stream, uint64_t size, uint64_t most);

/* Reads on to the end, where a checksum is verified. False if `most` bytes did not reach it. */
bool stream_drain(struct stream *stream, uint64_t most);

/* Right after the peek: hash all that is read. */
void stream_start_hashing(struct stream *stream, unsigned algorithms);

/* Reads the rest. Adds nothing to `digests` if the stream was not hashed or not readable. */
void stream_finish_hashing(struct stream *stream, struct digests *digests);

/* Makes `plain` give what `compressed` holds. Damage goes to the error of `plain`. */
void stream_decompress(struct stream *plain, struct stream *compressed, struct file_format format);

/* As a tar, cpio or ar file. NULL if it is none, with the cause in `error`. */
struct archive *stream_open_archive(struct stream *stream, struct error *error);

const char *stream_archive_error(struct archive *archive);
void stream_clear(struct stream *stream);
