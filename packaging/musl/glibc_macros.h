/* What we use of glibc's macros and musl lacks. With musl, every source file starts with this. */
#pragma once

#include <elf.h>
#include <errno.h>
#include <sys/stat.h>

#define ACCESSPERMS (S_IRWXU | S_IRWXG | S_IRWXO)
#define DEFFILEMODE (ACCESSPERMS & ~(S_IXUSR | S_IXGRP | S_IXOTH))
#define W_EXITCODE(code, signal) ((code) << 8 | (signal))

#ifndef R_AARCH64_IRELATIVE
#define R_AARCH64_IRELATIVE 1032
#endif

#define TEMP_FAILURE_RETRY(call)                                                                   \
	__extension__({                                                                            \
		long outcome;                                                                      \
		while ((outcome = (call)) == -1 && errno == EINTR)                                 \
			;                                                                          \
		outcome;                                                                           \
	})
