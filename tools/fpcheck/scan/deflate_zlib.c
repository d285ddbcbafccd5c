#include "scan/deflate.h"

#include <stdlib.h>

#define ZLIB_CONST
#include <zlib.h>

enum {
	WITH_GZIP_HEADER = 16
};

struct deflate {
	z_stream state;
};

struct deflate *deflate_open(bool is_gzip)
{
	struct deflate *deflate = memory_new(1, sizeof(*deflate));

	/* If this fails, so does the first inflate(). */
	inflateInit2(&deflate->state, is_gzip ? MAX_WBITS + WITH_GZIP_HEADER : -MAX_WBITS);
	return deflate;
}

void deflate_restart(struct deflate *deflate)
{
	inflateReset(&deflate->state);
}

void deflate_close(struct deflate *deflate)
{
	inflateEnd(&deflate->state);
	free(deflate);
}

enum deflate_status deflate_decode(struct deflate *deflate, struct bytes *input, uint8_t *buffer,
				   size_t *size)
{
	z_stream *state = &deflate->state;

	state->next_in = input->data;
	state->avail_in = (uInt)input->size;
	state->next_out = buffer;
	state->avail_out = (uInt)*size;

	const int status = inflate(state, Z_NO_FLUSH);
	*input = (struct bytes){ state->next_in, state->avail_in };
	*size -= state->avail_out;
	if (status == Z_STREAM_END)
		return DEFLATE_ENDED;
	return status == Z_OK || status == Z_BUF_ERROR ? DEFLATE_GOES_ON : DEFLATE_DAMAGED;
}
