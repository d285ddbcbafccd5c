/*
 * The bytes that a sampled process has mapped as code. Its file may lie in a container, and may be
 * removed, replaced or overwritten at any time. Then it is given up, since its names would be
 * wrong.
 */
#pragma once

#include <sys/stat.h>

#include "base/mapped_file.h"

/* What the kernel says of an executable mapping. */
struct mapping {
	uint64_t address;
	uint64_t end;
	uint64_t offset;
	uint64_t device; /* 0 if it is not known */
	uint64_t inode;
	const char *path; /* as the process sees it, or a name such as [vdso] */
	uint32_t pid;
	int64_t made_at; /* in nanoseconds of real time, or any later time */
};

/* Which file, with which content. All zero if there is none. */
struct file_version {
	uint64_t device, inode, size;
	int64_t written_at;
	int64_t changed_at; /* `cp -p` changes only this, but so does a new hard link */
};

/* Starts zeroed. */
struct code_file {
	struct mapped_file mapped;
	char *found_at; /* NULL until it is open */
	int descriptor;
};

struct file_version code_file_identify(const struct mapping *mapping);

bool code_file_open(struct code_file *file, const char *path, uint32_t pid,
		    struct file_version version, struct error *error);

/* After an overwrite, a read of the mapped bytes gives those of another build, or SIGBUS. */
bool code_file_is_intact(const struct code_file *file, struct file_version version);

void code_file_close(struct code_file *file);

/* A copy of the code that the kernel maps into each process. The caller frees `data`. */
struct bytes code_file_copy_vdso(void);
