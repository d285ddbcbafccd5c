/*
 * The bytes that a sampled process has mapped as code. Its file may lie in a container, and may be
 * removed, replaced or overwritten at any time. Then it is given up, since its names would be
 * wrong.
 */
#pragma once

#include <sys/stat.h>

#include "base/mapped_file.h"
#include "sampled/mapping.h"

/* Which file, with which content. All zero if there is none. */
struct file_version {
	uint64_t device, inode, size;
	int64_t written_at;
	int64_t changed_at; /* `cp -p` changes only this, but so does a new hard link */
};

/* Starts zeroed. */
struct code_file {
	struct mapped_file mapped;
	char *found_at; /* NULL until it is open, and for a member of an archive */
	char *root;     /* a directory in which it has the mapping's path, or NULL */
	bool is_watched;
	int descriptor; /* if it is watched */
};

/* A path that leads to the mapped file now, which the caller frees; or NULL. */
char *code_file_locate(const struct mapping *mapping, struct file_version *version);

/* There the kernel may tell the number that the file has underneath. */
bool code_file_is_on_overlay(const char *path);

bool code_file_open(struct code_file *file, const struct mapping *mapping,
		    struct file_version version, struct error *error);

/* After an overwrite, a read of the mapped bytes gives those of another build, or SIGBUS. */
bool code_file_is_intact(const struct code_file *file, struct file_version version);

void code_file_close(struct code_file *file);

/* A copy of the code that the kernel maps into each process. The caller frees `data`. */
struct bytes code_file_copy_vdso(void);
