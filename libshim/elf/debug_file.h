/* The file that holds a stripped image's symbols and line table, apart from it or inside it. */
#pragma once

#include "base/mapped_file.h"
#include "base/strlist.h"
#include "elf/image.h"

/* What ties an image to its debug file. */
struct debug_key {
	char *build_id; /* in hexadecimal, or NULL */
	char *link;     /* the file's name, from .gnu_debuglink; or NULL */
	uint32_t checksum;
};

/* What a debug file must match. */
struct debug_key debug_key_wanted(const struct image *image);

/* What this file would match as one. It is read whole only if a build id cannot do that. */
struct debug_key debug_key_offered(const struct image *image, bool needs_checksum);

bool debug_key_fits(const struct debug_key *wanted, const struct debug_key *offered);
void debug_key_clear(struct debug_key *key);

/*
 * Where the debug file of the file at the absolute `path` may be, nearest first. Each directory
 * above it is tried as the root of a system, so the file may lie in an unpacked image.
 */
struct strlist debug_key_paths(const struct debug_key *wanted, const char *path);

/* Starts zeroed, and must outlive the uses of the image that it is attached to. */
struct debug_file {
	struct mapped_file file;
	uint8_t *unpacked; /* in place of `file`, for an embedded one */
	struct image image;
};

/*
 * Sets `image->debug` if the image lacks symbols or lines, and a file of the same build has them.
 * `path` is the image's, and absolute. Files that do not fit are passed over, and the embedded one
 * comes last, since it has no lines.
 */
void debug_file_attach(struct debug_file *debug, struct image *image, const char *path);

/* The same for the symbols alone that Fedora and Android keep in the section .gnu_debugdata. */
void debug_file_attach_embedded(struct debug_file *debug, struct image *image);
void debug_file_close(struct debug_file *debug);
