/* The tables of gcc's and clang's options and languages. */
#pragma once

#include <stdbool.h>

enum cc_role {
	CC_OTHER,

	/* Inputs. */
	CC_SOURCE,
	CC_HEADER,
	CC_ASSEMBLY,
	CC_OBJECT, /* anything that goes to the linker as it is */

	/* Options. */
	CC_QUERY,
	CC_STOP_AT_OBJECT,
	CC_STOP_EARLIER,
	CC_SYNTAX_ONLY,
	CC_NO_SYNTAX_ONLY,
	CC_RELOCATABLE,
	CC_OUTPUT,
	CC_SIDE_OUTPUT,
	CC_LANGUAGE,
	CC_TARGET,
	CC_CONFIG,
	CC_SPECS,
	CC_WORD_SIZE,
	CC_STACK_LAYOUT,
	CC_DEFINE,
	CC_OMITS_FRAMES,
	CC_KEEPS_FRAMES,
	CC_MACHINE,
	CC_TO_COMPILER,
	CC_LIST_TO_COMPILER,
	CC_TO_LINKER,
	CC_LIST_TO_LINKER,
	CC_LIBRARY,
	CC_DIRECTORY,
	CC_SCRIPT,
	CC_NO_START_FILES,
	CC_STRIP,
	CC_NO_LTO,
	CC_LTO,
	CC_END_OF_OPTIONS,
};

struct cc_option {
	enum cc_role role;
	const char *value;  /* the joined value, else "" */
	bool value_follows; /* in the next word */
};

/* `word` starts with a dash. */
struct cc_option cc_option_classify(const char *word);

/* `language` is from -x, or NULL. */
enum cc_role cc_input_classify(const char *path, const char *language);

/* For a word that goes to the compiler proper, through -Xclang or -Wp. */
bool cc_internal_option_omits_frames(const char *word);
