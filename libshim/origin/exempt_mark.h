/* The section by which the code of an exempt source is known at the link. */
#pragma once

#include "config/config.h"

struct object;

struct exempt_mark {
	char *exemption;
	char *source;             /* relative to some directory above the object; or NULL */
	struct strlist functions; /* sorted */
	bool covers_all;          /* no other code was merged into the object */
	bool is_in_force;         /* set by exempt_marks_confirm() */
};

struct exempt_marks {
	struct exempt_mark *items;
	size_t count;
	size_t capacity;
};

/* Marks the object at `path`. Anything but an ELF object is left as it is. */
bool exempt_mark_add(const char *path, const char *exemption, const char *source,
		     const struct config *config, struct error *error);

void exempt_marks_read(struct exempt_marks *marks, const struct object *object);

/* Finds out whether their sources are still exempt. It may add exemptions from near those. */
bool exempt_marks_confirm(struct exempt_marks *marks, const char *input, struct config *config,
			  struct error *error);

/* The one that covers the function, which may have no name; or NULL. */
const struct exempt_mark *exempt_marks_find(const struct exempt_marks *marks, const char *function);

void exempt_marks_clear(struct exempt_marks *marks);
