/*
 * Finds the files of a recording, whose processes are gone. A file counts if it has the recorded
 * build id. Where none was recorded, it must be the very file, or one that the user has pointed to.
 */
#pragma once

#include <pthread.h>
#include <stdio.h>

#include "base/strlist.h"
#include "map.h"
#include "sampled/code_file.h"

/* Where and when a recording was made. Whoever reads it fills this in. */
struct provenance {
	bool is_other_host;
	bool is_other_kernel;
	char *kernel_build_id; /* or NULL */
	uint64_t kernel_text;  /* the address of _text, or 0 */
	int64_t ended_at;      /* in nanoseconds of real time, or any later time */
	uid_t owner;
};

/* Either may be 0, and then stays as it is. */
void provenance_note_kernel(struct provenance *provenance, uint64_t text, const char *build_id);

/* Starts zeroed, but for the first two and `lock`. */
struct binaries {
	const char *root; /* or NULL */
	struct provenance provenance;
	pthread_mutex_t lock; /* guards the rest while files are offered */
	ARRAY_OF(struct offered_file *) offered;
	struct map by_build_id;
	struct map by_name;
	FILE *copies;         /* of the members of archives */
	struct error trouble; /* in making those */
};

/* Adds a file that the user has given. Any thread may call it. */
void binaries_offer(struct binaries *binaries, const char *path, struct bytes bytes,
		    bool is_on_disk);

bool binaries_open(const struct binaries *binaries, const struct mapping *mapping,
		   struct code_file *file, struct error *error);

/* A file that perf keeps with a build id, such as "elf" or "kallsyms". The caller frees it. */
NEVER_NULL char *binaries_path_in_cache(const char *build_id, const char *name);

/* In hexadecimal, or NULL. The caller frees it. */
char *binaries_build_id_of(struct bytes elf_file);
char *binaries_spell_build_id(struct bytes id);

void binaries_clear(struct binaries *binaries);
