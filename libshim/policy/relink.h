/* The exact way to origins: link once more, unstripped and with a map, in the scratch directory. */
#pragma once

#include "policy/origin.h"

struct relink {
	char *output;
	char *map_text;
	struct strlist temporary_objects; /* one for each source of the command, in its order */
};

bool relink_run(struct relink *relink, const struct link *link, struct error *error);
void relink_clear(struct relink *relink);

/* `verification` is of `output`, the file that was linked again, and lists every function. */
bool relink_find_origins(struct relink *relink, const struct link *link,
			 const struct link_inputs *inputs, const struct image *output,
			 const struct verification *verification, struct origins *origins,
			 struct offences *offences, struct error *error);
