/*
 * Where an instruction starts is known only once the one before has been looked up, which leaves
 * the processor idle for most of the time. With vector instructions, it is quicker to work out a
 * length for every byte, as if an instruction started there, and then to hop through those.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
	X86_LENGTHS_BLOCK = 32
};

/*
 * Gives x86_lookup_length() at each of `size` bytes, and anything where the lookup has FACT_STOPS.
 * It works in whole blocks, and reads three bytes past the last.
 */
typedef void x86_lengths_finder(const uint8_t *code, size_t size, uint8_t *lengths);

/* NULL unless this processor has AVX2. */
x86_lengths_finder *x86_lengths_choose(void);
