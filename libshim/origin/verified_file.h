/* A link's output, mapped and verified. */
#pragma once

#include "base/mapped_file.h"
#include "origin/aliases.h"
#include "verify/verify.h"

struct verified_file {
	struct mapped_file mapping;
	struct image image; /* zeroed if the file is not ELF */
	struct verification verification;

	/* Filled by verified_file_read_names(), at the latest. */
	struct aliases aliases;
	struct alias_range *names; /* of each finding */
};

/* Close the file also if this fails. */
bool verified_file_open(struct verified_file *file, const char *path, struct error *error);
bool verified_file_verify(struct verified_file *file, enum harm_search harm_search,
			  struct error *error);

/* Apart from the rest, because a clean link has no use for them. Does nothing a second time. */
bool verified_file_read_names(struct verified_file *file, struct error *error);

bool verified_file_is_stripped(const struct verified_file *file);
void verified_file_close(struct verified_file *file);
