/* A link that has just run, with all that is needed to ask about it or to repeat it. */
#pragma once

#include "argv/cc_command.h"
#include "run/command.h"

/*
 * Holds the absolute path of an output that a wrapper further up answers for, or LINK_ANY_OUTPUT,
 * so that one link is verified once.
 */
#define LINK_CLAIM_VARIABLE "FPCC_CLAIMED_OUTPUT"
#define LINK_ANY_OUTPUT "*"

/* Decides how the inputs can be learned. */
enum link_maker {
	MADE_BY_LINKER, /* or by a driver that runs one */
	MADE_BY_ZIG,
	MADE_BY_GO,  /* by its own linker; there is no command */
	MADE_UNSEEN, /* there is no command, and nothing tells the toolchain's code from the user's
		      */
};

struct link {
	struct command tool;
	const struct strlist *words;
	const struct cc_command *driver; /* `words` parsed; NULL if the tool is the linker itself */
	const char *output;              /* as the command spells it */
	int stdin_copy;                  /* 0 unless a source came on stdin */
	enum link_maker maker;
	const char *go_root;
	const char *not_verified; /* why the output is not to be judged, or NULL */
	const char *advice;       /* for MADE_UNSEEN: a note to end the report with */
};
