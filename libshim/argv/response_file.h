/* @file arguments. The user's files are only read. */
#pragma once

#include <stdbool.h>

#include "base/error.h"
#include "base/strlist.h"

enum response_syntax {
	RESPONSE_GNU,   /* white space, quotes and backslashes; files nest */
	RESPONSE_LINES, /* rustc's: one argument a line; files do not nest */
};

enum response_pipes {
	PIPES_READ,
	PIPES_LEAVE, /* for a program that will read them itself */
};

struct expansion {
	struct strlist words;
	size_t file_count;
	bool drained_pipe; /* so the arguments as typed are no longer usable */
};

/* An @file that cannot be opened stays as it is, for the real tool to report. */
bool response_expand(const struct strlist *typed, enum response_syntax syntax,
		     enum response_pipes pipes, struct expansion *expansion, struct error *error);
void expansion_clear(struct expansion *expansion);

void response_split(const char *text, enum response_syntax syntax, struct strlist *words);

/* Text that splits into `words` again, or NULL if the syntax cannot say them. Caller frees. */
char *response_join(const struct strlist *words, enum response_syntax syntax);
