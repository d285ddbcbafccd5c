/* The members of an archive or a package, in its order and whatever its format. */
#pragma once

#include <locale.h>

#include "scan/content.h"
#include "scan/stream.h"

struct member {
	enum entry_type type;
	const char *name;
	const char *target; /* of a link */
	uint64_t size;
	struct stream *data;
	bool has_holes;
};

struct member_walk {
	/* `member` is NULL for a block that is skipped after damage. False ends the walk. */
	bool (*visit)(void *context, const struct member *member);
	void *context;
	struct strlist *errors; /* gets the damage */
	locale_t locale;        /* libarchive gives names in its encoding, or not at all; or NULL */
};

/* Of a tar, cpio or ar file. False if the stream is none, with the cause in `error`. */
bool members_of_archive(struct stream *stream, const struct member_walk *walk, struct error *error);

/* Of a file that zip_open() has opened. */
void members_of_zip(struct archive *archive, const struct member_walk *walk);

/* For a format of our own reading: visits a member whose bytes are the next ones of `stream`. */
bool members_visit_next(const struct member_walk *walk, struct member member,
			struct stream *stream);
