/* A link that has just run, with all that is needed to ask about it or to repeat it. */
#pragma once

#include "argv/cc_command.h"
#include "process/command.h"

/*
 * Holds the absolute path of an output that a wrapper further up answers for, or LINK_ANY_OUTPUT,
 * so that one link is verified once.
 */
#define LINK_CLAIM_VARIABLE "FPCC_CLAIMED_OUTPUT"
#define LINK_ANY_OUTPUT "*"

/* How the inputs of a link can be learned; method.h has the members. */
struct link_method;

extern const struct link_method link_method_linker; /* a linker, or a driver that runs one */
extern const struct link_method link_method_zig;
extern const struct link_method link_method_go;     /* Go's own linker */
extern const struct link_method link_method_unseen; /* the link ran past every wrapper */

struct link {
	const struct link_method *method;
	const char *output; /* as the command spells it */

	/* Zeroed if no wrapper ran the link itself. */
	struct command tool;
	const struct strlist *words;
	const struct cc_command *driver; /* `words` parsed; NULL if the tool is the linker itself */
	int stdin_copy;                  /* 0 unless a source came on stdin */
	char *map_path;                  /* of a map that the link was made to write, or NULL */

	bool has_foreign_target; /* by its command, which may be wrong */
	const char *go_root;
	const char *not_verified; /* why the output is not to be judged, or NULL */
	const char *advice;       /* a note to end a report with, or NULL */
};
