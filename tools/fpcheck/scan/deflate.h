/*
 * A library's decoder for one stream of deflate data. ISA-L's is twice as fast as zlib's, but
 * distributions have no static build of it, and none for some architectures.
 */
#pragma once

#include "base/bytes.h"
#include "base/memory.h"

struct deflate;

enum deflate_status {
	DEFLATE_GOES_ON,
	DEFLATE_ENDED,
	DEFLATE_DAMAGED,
};

/* With `is_gzip`, the data has gzip's header and checksum around it. */
NEVER_NULL struct deflate *deflate_open(bool is_gzip);
void deflate_restart(struct deflate *deflate);
void deflate_close(struct deflate *deflate);

/* Takes from `input`. `*size` is the room in `buffer`, and then how much it got. Both fit 32 bits.
 */
enum deflate_status deflate_decode(struct deflate *deflate, struct bytes *input, uint8_t *buffer,
				   size_t *size);
