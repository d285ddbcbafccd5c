/* What the readers of package databases share: the root's files, and the list that they fill. */
#pragma once

#include "base/error.h"
#include "base/mapped_file.h"
#include "scan/tree.h"

struct listed_file {
	uint64_t name_hash; /* of its base name, by which the files are sorted */
	char *path;         /* as the package has it */
	const char *package;
	struct listed_file *next; /* another package's file of the same name */
	uint8_t checksum[SHA256_DIGEST_SIZE];
	size_t checksum_size; /* 0 if it has none that can be compared */
	bool is_resolved;
};

/* Starts zeroed, but for the first two. */
struct listing {
	struct tree *root;
	const struct strlist *wanted; /* base names, if no other file need be listed; or NULL */
	ARRAY_OF(struct listed_file) files;
	struct map by_path; /* those that are resolved, by paths as node_path() gives them */
	struct strlist packages;
	struct strlist errors;
	bool has_database;
};

/* The files that follow belong to this package. */
void listing_begin_package(struct listing *listing, const char *name);

/* `path` may lead through links. The result lasts until the next call; NULL if it is no path. */
struct listed_file *listing_add(struct listing *listing, const char *path);

/* These take a NULL `file`. A checksum that is malformed or too long never matches. */
void listed_file_set_hex(struct listed_file *file, const char *checksum);
void listed_file_set_base64(struct listed_file *file, const char *checksum);

/*
 * The bytes of a database's file, which last as long as `mapped`. None if it is absent, or cannot
 * be read; the latter goes to the listing's errors.
 */
struct bytes listing_read(struct listing *listing, const char *path, struct mapped_file *mapped);

void listing_clear(struct listing *listing);
