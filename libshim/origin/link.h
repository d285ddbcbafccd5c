/* A link that has just run, with all that is needed to ask about it or to repeat it. */
#pragma once

#include "argv/cc_command.h"
#include "process/command.h"
#include "process/real_tool.h"
#include "verify/verify.h"

/*
 * Holds the absolute path of an output that a wrapper further up answers for, or LINK_ANY_OUTPUT,
 * so that one link is verified once.
 */
#define LINK_CLAIM_VARIABLE "FPCC_CLAIMED_OUTPUT"
#define LINK_ANY_OUTPUT "*"
#define LINK_CLAIM_ANY LINK_CLAIM_VARIABLE "=" LINK_ANY_OUTPUT

/* How the inputs of a link can be learned; search.h has the members. */
struct link_method;

extern const struct link_method link_method_linker; /* a linker, or a driver that runs one */
extern const struct link_method link_method_zig;
extern const struct link_method link_method_go;     /* Go's own linker */
extern const struct link_method link_method_unseen; /* the link ran past every wrapper */
extern const struct link_method link_method_object; /* no link at all: a compile's one output */

struct link {
	const struct link_method *method;
	const char *output; /* as the command spells it */

	/* Zeroed if no wrapper ran the link itself. */
	const struct real_tool *program;
	struct command tool;
	const struct strlist *words;
	const struct cc_command *driver; /* `words` parsed; NULL if the tool is the linker itself */
	char *map_path;                  /* of the map that the link writes, or NULL */
	bool compiles;                   /* sources, or objects for LTO */

	bool has_foreign_target; /* by its command, which may be wrong */

	/* Of an object. */
	const struct cc_argument *source;
	const char *const *frame_constraints;

	const char *go_root;
	const char *not_verified; /* why the output is not to be judged, or NULL */
	const char *advice;       /* a note to end a report with, or NULL */
};

static inline enum harm_search link_harm_search(const struct link *link)
{
	return link->compiles ? HARM_SEARCH_ALL : HARM_SEARCH_VIOLATIONS;
}
