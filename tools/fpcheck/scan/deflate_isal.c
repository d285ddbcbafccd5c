#include "scan/deflate.h"

#include <isa-l/igzip_lib.h>
#include <stdlib.h>

struct deflate {
	struct inflate_state state;
	/* Before 2.31, isal_inflate() misreads a header that comes in two pieces. */
	struct isal_gzip_header header;
	bool is_gzip;
	bool awaits_header;
};

struct deflate *deflate_open(bool is_gzip)
{
	struct deflate *deflate = memory_resize(NULL, 1, sizeof(*deflate));

	deflate->is_gzip = is_gzip;
	deflate_restart(deflate);
	return deflate;
}

void deflate_restart(struct deflate *deflate)
{
	isal_inflate_init(&deflate->state);
	deflate->state.crc_flag = deflate->is_gzip ? ISAL_GZIP_NO_HDR_VER : ISAL_DEFLATE;
	deflate->header = (struct isal_gzip_header){ 0 };
	deflate->awaits_header = deflate->is_gzip;
}

void deflate_close(struct deflate *deflate)
{
	free(deflate);
}

enum deflate_status deflate_decode(struct deflate *deflate, struct bytes *input, uint8_t *buffer,
				   size_t *size)
{
	struct inflate_state *state = &deflate->state;

	/* It is only read, though it is not declared const. */
	memcpy(&state->next_in, &input->data, sizeof(state->next_in));
	state->avail_in = (uint32_t)input->size;
	state->next_out = buffer;
	state->avail_out = (uint32_t)*size;

	int status = deflate->awaits_header ? isal_read_gzip_header(state, &deflate->header)
					    : ISAL_DECOMP_OK;
	deflate->awaits_header = status != ISAL_DECOMP_OK;
	if (!deflate->awaits_header)
		status = isal_inflate(state);
	*input = (struct bytes){ state->next_in, state->avail_in };
	*size -= state->avail_out;
	if (status != ISAL_DECOMP_OK && status != ISAL_END_INPUT)
		return DEFLATE_DAMAGED;
	return state->block_state == ISAL_BLOCK_FINISH ? DEFLATE_ENDED : DEFLATE_GOES_ON;
}
