/* zig build-exe, build-lib and build-obj. The words start with that verb, and are borrowed. */
#pragma once

#include "argv/rewrite.h"

struct zig_command {
	const struct strlist *words;
	const char *target; /* NULL for the host */
	char *output;       /* NULL unless it links a program or a shared library */
	struct strlist sources;
};

struct zig_edits {
	bool frame_pointer;
	bool keep_symbols;
};

void zig_command_parse(struct zig_command *command, const struct strlist *words);
void zig_command_clear(struct zig_command *command);

void zig_rewrite(const struct strlist *words, struct zig_edits edits, struct rewrite *rewrite);
