/* Reads a file, and those inside it if it is an archive or compressed. Nothing is written to disk.
 */
#pragma once

#include "scan/pool.h"
#include "scan/stream.h"

struct packed_file {
	const char *path; /* lasts as long as the content */
	struct file_format format;
	struct content *content; /* gets the result */
	bool must_be_known;      /* it is an error if it holds no binary and no archive */
};

/* `stream` has been peeked at. Its error, if any, ends up among those of the content. */
void unpack(struct pool *pool, struct stream *stream, struct packed_file file);
