/* What the kernel, or a recording, says of an executable mapping. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct mapping {
	uint64_t address;
	uint64_t end;
	uint64_t offset;
	uint64_t device; /* 0 if it is not known, as for the next two */
	uint64_t inode;
	uint64_t generation;
	const char *path;     /* as the process sees it, or a name such as [vdso] */
	const char *build_id; /* in hexadecimal, or NULL */
	const char *root;     /* where to look once the process is gone, or NULL for / */
	uint32_t pid;
	int64_t made_at; /* in nanoseconds of real time, or any later time */
	/* The process has copied the file's code here. `offset` counts from where it was loaded. */
	bool is_copy;
};

/* The kernel adds this to the path of a file that has no name any more. */
#define DELETED_MARK " (deleted)"
