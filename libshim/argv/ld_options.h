/* The table of the options of bfd, gold, lld and mold. */
#pragma once

#include <stdbool.h>

enum ld_role {
	LD_OTHER,
	LD_INPUT,
	LD_OUTPUT,
	LD_SIDE_OUTPUT,
	LD_MAP,
	LD_PRINT_MAP,
	LD_LIBRARY,
	LD_DIRECTORY,
	LD_SYSROOT,
	LD_SCRIPT,
	LD_STATIC,
	LD_DYNAMIC,
	LD_PUSH_STATE,
	LD_POP_STATE,
	LD_STRIP_ALL,
	LD_STRIP_SOME,
	LD_STRIP_DEBUG,
	LD_RELOCATABLE,
	LD_QUERY,
};

struct ld_word {
	enum ld_role role;
	const char *value;  /* an input's name or the joined value, else "" */
	bool value_follows; /* in the next word */
};

struct ld_word ld_word_classify(const char *word);
