/* How much an untrusted archive may ask for. docs/fpcheck.md states these. */
#pragma once

#include <stdint.h>

#define MIB ((uint64_t)1 << 20)
#define GIB ((uint64_t)1 << 30)

#define LARGEST_BINARY (4 * GIB)
#define LARGEST_DECOMPRESSED GIB /* its size is known only once it is in memory */
#define LARGEST_TEXT (4 * MIB)
#define MOST_TEXT (256 * MIB)
#define MOST_DATABASES GIB
#define LARGEST_PACKAGE_HEADER (256 * MIB)

/* An installer's script may hold a licence, but is far shorter than this. */
#define LONGEST_SCRIPT MIB

/* Only padding follows an archive. Whatever goes on for longer is something else. */
#define LONGEST_PADDING (16 * MIB)

/* An input may unpack to this much, plus its own size times the ratio. gzip reaches 1032. */
#define UNPACKED_ALLOWANCE (4 * GIB)
#define UNPACKED_FROM_PIPE (256 * GIB)

enum {
	UNPACKED_RATIO = 2000,
	DEEPEST_NESTING = 16,
	LONGEST_NAME = 4096,
	MOST_ENTRIES = 4000000,
	MOST_IMAGES = 256,
	MOST_LIBRARY_PROBES = 10000000,
	MOST_SIGNATURES = 256,
	MOST_SYMLINKS = 40,
};
