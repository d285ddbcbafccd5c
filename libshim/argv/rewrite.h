/* A command's arguments after rewriting, and how they differ from before. */
#pragma once

#include <stdbool.h>

#include "base/strlist.h"

struct rewrite {
	struct strlist words;
	struct strlist added;
	struct strlist removed;
};

/* Appends a word that the user did not give. */
void rewrite_add(struct rewrite *rewrite, const char *word);

bool rewrite_changed(const struct rewrite *rewrite);
void rewrite_clear(struct rewrite *rewrite);
