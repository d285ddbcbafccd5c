/*
 * Files that lie on disk as they are, alone or in a plain tar file. They are hashed and checked
 * only once it is known that the report needs them.
 */
#pragma once

#include "scan/content.h"

/* What is wanted of a content. What it has already, or cannot get, is passed over. */
struct demand {
	struct content *content;
	unsigned digests;
	bool verdicts;
};

struct demands {
	struct demand *items;
	size_t count;
	size_t capacity;
};

/* The bytes last as long as `mapped`, and are writable. Their `data` is NULL on failure. */
struct bytes stored_map(struct stored stored, struct mapped_file *mapped, struct error *error);

/* If the file cannot be read, it gets no digests, and an error for its verdicts. */
void stored_meet(const struct checker *checker, struct demand demand);

/* The same on all processors. A content may be named twice. Leaves `demands` empty. */
void stored_meet_all(const struct checker *checker, struct demands *demands);
