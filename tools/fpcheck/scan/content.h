/*
 * What is kept of a file once its bytes are gone. Archives are read once and in order, so only
 * afterwards is it known which files a later layer removed, and under which names the rest live.
 */
#pragma once

#include "elf/dynamic.h"
#include "scan/check.h"
#include "scan/debug_names.h"
#include "scan/digest.h"

/* What must be kept besides the verdicts. */
struct needs {
	bool package_digests;
	bool subjects;  /* the digests of inputs and of images' blobs */
	bool databases; /* of the package managers, where they are in an archive */
};

enum entry_type {
	ENTRY_FILE,
	ENTRY_DIRECTORY,
	ENTRY_SYMLINK,
	ENTRY_HARD_LINK,
};

struct entry {
	enum entry_type type;
	char *path;              /* absolute, without "." and ".." */
	char *target;            /* of a link */
	struct content *content; /* NULL if nothing in the file matters */
};

/* The result for an ELF file, or for one member of a static archive. */
struct record {
	struct checked_file file; /* its path is "" or "(member)"; its image is `outline` */
	struct image outline;     /* what reports need of the image, without its bytes */
	struct strlist strings;
};

/* Where a file's bytes can be read again; see stored.h. */
struct stored {
	const char *path; /* NULL if they cannot */
	uint64_t offset;
	uint64_t size;
};

struct content {
	char *disk_path; /* NULL for a member */
	struct stored stored;
	const char *unchecked_place; /* of a stored binary that has no records yet; else NULL */
	ARRAY_OF(struct record *) records;
	struct dynamic dynamic;
	struct debug_names debug; /* only for an archive's member */
	char *text; /* of a manifest, a package database or a file of the dynamic loader */
	size_t text_size;
	ARRAY_OF(struct entry) entries; /* of a directory or an archive, in its order */
	struct strlist errors;
	struct digests digests; /* of the file before it is decompressed */
	bool has_entries;       /* it is one, even if empty */
	bool is_named;          /* by the user */
	bool is_directory;
	bool is_deb;
	bool is_zip;
	bool is_compressed;
	bool is_layer;
};

/* Verifies an ELF file or a static archive. The checker's callback is not used. */
void content_check(struct content *content, const struct checker *checker,
		   struct check_input input);

/* Gives a file its record if its first bytes show that it is never judged; else returns false. */
bool content_check_header(struct content *content, const struct checker *checker,
			  struct bytes head);

/* For that record, which was made without the file's bytes. */
void content_set_sha256(struct content *content, const struct digests *digests);

void content_add_cause(struct content *content, enum status status, const char *cause);

/* For a file whose format is not read, so that it does not pass in silence. */
void content_mark_unsupported(struct content *content, const char *format);

/* Whether it gives a row of its own. */
static inline bool content_is_binary(const struct content *content)
{
	return content->records.count || content->unchecked_place;
}

/* Whether it gives a row, or may hold files that do. */
bool content_is_reported(const struct content *content);

/* Frees it, and the contents of its entries. */
void content_free(struct content *content);
