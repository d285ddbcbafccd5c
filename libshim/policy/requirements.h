/* Checks beyond frames. Each adds what it finds wrong, and fails only if the file is damaged. */
#pragma once

#include "elf/image.h"
#include "policy/problem.h"

#define SFRAME_SECTION ".sframe"

/* Version 0 if there is no readable table. */
struct sframe_summary {
	uint8_t version;
	size_t entries;
	size_t rows;
	size_t undecided_entries;
	size_t covered_functions;
};

/* The image's `arch` must not be ARCH_OTHER. Of an object, only form and rows are judged. */
bool require_sframe(const struct image *image, struct sframe_summary *summary,
		    struct problems *problems, struct error *error);

/* A profiler must be able to name the functions from this file and its `debug`, if any. */
bool require_symbols(const struct image *image, struct problems *problems, struct error *error);
