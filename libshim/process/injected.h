/*
 * What `fpenv --install` leaves in a root: each tool's file is a copy of the wrapper, and the tool
 * itself lies beside it. A link would not do, because gcc and clang look for their own parts from
 * the file that their name leads to.
 */
#pragma once

#include <unistd.h>

#include "base/text.h"

#define INJECTED_SUFFIX ".fpcc-real"

/* A link to the directory that holds fpcc's bin/ and share/. */
#define INJECTED_PREFIX "/var/lib/fpcc/prefix"

/* Every version of the wrapper holds this text, by which its copies are told from tools. */
#define INJECTED_MARK "fpcc has taken this tool's place"

/* The tool that was moved aside for `file`, or NULL if there is none. The caller frees it. */
static inline char *injected_real_file(const char *file)
{
	AUTO_FREE char *real = text_format("%s" INJECTED_SUFFIX, file);

	return access(real, F_OK) == 0 ? text_copy(real) : NULL;
}
