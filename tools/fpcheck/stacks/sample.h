/* One look at a thread. It borrows its memory. */
#pragma once

#include "decode/decoder.h"

struct sample {
	uint32_t pid;
	bool is_in_kernel;
	/* The plain walk: the instruction in user space, then each frame record's return address.
	 */
	const uint64_t *chain;
	size_t chain_length;
	/* The rest serves to mend it. Registers are numbered as the decoder numbers them. */
	bool has_registers;
	uint64_t registers[REGISTER_TEMPORARY];
	struct bytes stack; /* from the stack pointer up */
};
