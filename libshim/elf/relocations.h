/* What an image's relocations say about its code: where it branches, and what it imports. */
#pragma once

#include <stdint.h>

#include "elf/image.h"

enum relocation_kind {
	RELOCATION_SYMBOL,
	RELOCATION_TLS_DESCRIPTOR,
	RELOCATION_RESOLVER, /* `target` is the resolver of an indirect function */
};

struct relocation {
	uint64_t address; /* in an object's code, or a slot of a linked file's offset table */
	uint64_t target;  /* symbol plus addend, if `defined` */
	const char *name;
	enum relocation_kind kind;
	bool defined;
};

/* Sorted. The owner frees `list.items`. */
struct relocations {
	ARRAY_OF(struct relocation) list;
	bool has_tls_descriptors;
};

bool relocations_read(struct relocations *relocations, const struct image *image,
		      struct error *error);

/* The first one in the `size` bytes at `address`, or NULL. */
const struct relocation *relocations_find(const struct relocations *relocations, uint64_t address,
					  uint64_t size);

/* A copy of a data section with the image's relocations applied. The caller frees it. */
NEVER_NULL uint8_t *relocations_apply(const struct image *image, const struct section *section);
