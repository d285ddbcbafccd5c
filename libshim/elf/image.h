/* One ELF file in memory, with its headers checked. It borrows its bytes from the caller. */
#pragma once

#include <gelf.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/bytes.h"
#include "base/error.h"

/* The architectures that have a decoder. */
enum arch {
	ARCH_OTHER,
	ARCH_X86_64,
	ARCH_AARCH64,
	ARCH_RISCV64,
};

struct section {
	uint64_t address; /* in an object, where each section says 0, a place made up for it */
	const char *name;
	struct bytes bytes; /* empty for SHT_NOBITS */
	uint64_t size;
	uint64_t flags;
	uint32_t type;
	uint32_t link;
	uint32_t info;
	Elf64_Rela
		*expanded; /* holds `bytes` if the file has these relocations in a compact form */
};

struct image {
	Elf *elf;
	struct bytes bytes;
	enum arch arch;
	const char *arch_name;
	uint16_t type; /* ET_REL, ET_EXEC, ET_DYN ... */
	uint64_t entry;
	struct section *sections; /* by section index */
	size_t section_count;
	GElf_Phdr *segments;
	size_t segment_count;
	const struct image *debug; /* its separate debug file, or NULL; see debug_file.h */
};

/* elfutils takes no const memory. */
static inline void *bytes_for_libelf(struct bytes bytes)
{
	const union {
		const uint8_t *borrowed;
		void *writable;
	} memory = { bytes.data };

	return memory.writable;
}

bool image_has_magic(struct bytes bytes);

/* `bytes` must be writable memory, and outlive the image. */
bool image_open(struct image *image, struct bytes bytes, struct error *error);
void image_close(struct image *image);

/* The first section with that name or type, or segment with that type; else NULL. */
const struct section *image_section_named(const struct image *image, const char *name);
const struct section *image_section_of_type(const struct image *image, uint32_t type);
const GElf_Phdr *image_segment_of_type(const struct image *image, uint32_t type);

/* Whether it describes code that it does not hold. */
bool image_is_debug_file(const struct image *image);

/* Whether BOLT has rewritten it, and so moved functions out of their sections. */
bool image_is_rewritten(const struct image *image);

/* The debug file, if that has the symbol table which the image lacks; else NULL. */
const struct image *image_debug_symbols(const struct image *image);

/* Whether the name points into its debug file. */
static inline bool image_debug_holds(const struct image *image, const char *name)
{
	return image->debug &&
	       (uintptr_t)name - (uintptr_t)image->debug->bytes.data < image->debug->bytes.size;
}

/* The file's bytes from `address` to the end of its segment. */
struct bytes image_bytes_at(const struct image *image, uint64_t address);

/* The section that was placed at `address` in an object; NULL for any other file. */
const struct section *image_object_section_at(const struct image *image, uint64_t address);

/* Finds the first dynamic entry with `tag`, such as DT_NEEDED. */
bool image_dynamic_value(const struct image *image, int64_t tag, uint64_t *value);
