/* One look at a thread. It borrows its memory. */
#pragma once

#include "decode/decoder.h"

struct chain {
	const uint64_t *items; /* innermost first */
	size_t count;
};

struct sample {
	uint32_t pid;
	uint32_t thread;
	uint64_t count;  /* of the samples that it stands for */
	uint64_t period; /* how many events, or nanoseconds, led to them */
	bool is_in_kernel;
	struct chain kernel;
	/* The plain walk: the instruction in user space, then each record's return address. */
	struct chain chain;
	bool is_cut;     /* it ends only because the copy of the stack does */
	bool is_unwound; /* by tables instead: it lacks no caller, and a 0 marks its bottom */
	/* The rest serves to mend it. Registers are numbered as the decoder numbers them. */
	uint32_t known_registers; /* a mask */
	uint64_t registers[REGISTER_TEMPORARY];
	struct bytes stack; /* from the stack pointer up */
};

struct addresses {
	uint64_t *items;
	size_t count;
	size_t capacity;
};

/* Makes the plain walk as the kernel would, from the copy of the stack. `room` then holds it. */
void sample_walk_stack(struct sample *sample, uint64_t instruction, enum arch arch,
		       struct addresses *room);

/* Without the signature that AArch64 may give a return address. */
static inline uint64_t sample_unsigned(uint64_t address, enum arch arch)
{
	return arch == ARCH_AARCH64 ? address & ((UINT64_C(1) << 48) - 1) : address;
}
