/* The addresses that instructions work out or load from, which decoders do not follow. */
#pragma once

#include "decode/decoder.h"

/* For one function, read from its start. Starts zeroed, but for the first. */
struct references {
	const struct image *image;
	uint64_t upper_parts[REGISTER_TEMPORARY]; /* where an address takes two instructions */
};

/* 0 if there is none. It may also be a number that only looks like an address. */
uint64_t references_next(struct references *references, struct bytes instruction, uint64_t address);
