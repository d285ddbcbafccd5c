/* What an image's relocations say about its code: where it branches, and what it imports. */
#pragma once

#include <stdint.h>

#include "elf/symbols.h"

struct relocation {
	uint64_t address;     /* in an object's code, or a slot of a linked file's offset table */
	const uint8_t *entry; /* few are ever needed, so they are read only then */
};

struct relocations {
	ARRAY_OF(struct relocation) list; /* sorted */
	ARRAY_OF(uint64_t) resolvers;     /* of indirect functions */
	struct symbol_table symbols;
};

bool relocations_read(struct relocations *relocations, const struct image *image,
		      struct error *error);
void relocations_clear(struct relocations *relocations);

/* Whether the object that has these symbols calls a function of another. */
bool relocations_call_outside(const struct symbol_table *symbols);

/* The first one in the `size` bytes at `address`, or NULL. */
const struct relocation *relocations_find(const struct relocations *relocations, uint64_t address,
					  uint64_t size);

/* Its symbol, with the addend in the address. */
struct symbol relocations_target(const struct relocations *relocations,
				 const struct relocation *relocation);

/* The target of a branch to a symbol that an object does not define. */
#define ADDRESS_ELSEWHERE UINT64_MAX

/* Where it sends the branch, jump or call of `length` bytes at `address`. */
uint64_t relocations_branch_target(const struct relocations *relocations,
				   const struct relocation *relocation, uint64_t address,
				   unsigned length);

bool relocations_is_tls_descriptor(const struct relocations *relocations,
				   const struct relocation *relocation);

/* A copy of a data section with the image's relocations applied. The caller frees it. */
NEVER_NULL uint8_t *relocations_apply(const struct image *image, const struct section *section);
