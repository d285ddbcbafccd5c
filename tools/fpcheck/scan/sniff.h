/* What a file is, by its first bytes and its name. */
#pragma once

#include <archive.h>

#include "base/bytes.h"

enum {
	SNIFF_SIZE = 2048
};

enum file_kind {
	KIND_OTHER,
	KIND_BINARY,           /* an ELF file or a static archive */
	KIND_TEXT,             /* a manifest, or a file of the dynamic loader */
	KIND_SCRIPT,           /* which may carry an archive or a program after its text */
	KIND_UNSUPPORTED,      /* it may hold code, in a format that is not read */
	KIND_ARCHIVE,          /* a tar file or a .deb, so that failing to read it is an error */
	KIND_POSSIBLE_ARCHIVE, /* its first bytes may be a coincidence */
	KIND_ZIP,              /* its index is at its end, so it cannot be read as a stream */
	KIND_COMPRESSED,       /* it holds one file of any kind */
	KIND_RPM,
	KIND_APK,
};

struct file_format {
	enum file_kind kind;
	const char *name;
	int (*filter)(struct archive *archive); /* decompresses it; NULL for gzip; see inflater.h */
	bool holds_archive;                     /* so anything else inside is an error */
	bool is_bare;                           /* deflate data without gzip's header */
};

struct file_format sniff(struct bytes head, const char *path);
bool sniff_is_deb(struct bytes head);

/* Whether a binary or an archive follows a script's text, as in a self-extracting installer. */
bool sniff_has_payload(struct bytes script);

/* These kinds come last. */
static inline bool kind_holds_files(enum file_kind kind)
{
	return kind >= KIND_UNSUPPORTED;
}

/* Whether it is named like a layer of an image, or like another of its blobs. */
bool sniff_is_blob(const char *path);

/* Whether an argument is a directory or an archive, rather than one binary. */
bool sniff_is_collection(const char *path);
