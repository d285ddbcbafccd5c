/* A program that a wrapper stands in front of. */
#pragma once

#include <stdbool.h>

#include "base/memory.h"

enum tool_family {
	FAMILY_UNKNOWN,
	FAMILY_GCC,
	FAMILY_CLANG,
	FAMILY_FPCC, /* one of our own names */
};

struct real_tool {
	char *path;
	char *launcher; /* ccache, if its link of that name came first on PATH; or NULL */
	char *triplet;  /* if its name, or that of a link on the way to it, has a Linux one */
	enum tool_family family;
	bool is_first_on_path; /* so its bare name means the same to a launcher */
};

/* A text that changes when the file at `path` does. The caller frees it. */
NEVER_NULL char *real_tool_identity(const char *path);

void real_tool_clear(struct real_tool *tool);
