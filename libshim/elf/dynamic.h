/* What a file asks of the dynamic loader. It owns its strings, and outlives the image. */
#pragma once

#include "base/strlist.h"
#include "elf/image.h"

struct dynamic {
	const char *arch_name; /* NULL unless the file is an executable or a library */
	char *interpreter;     /* NULL if absent, as are the next three */
	char *soname;
	char *rpath;
	char *runpath;
	struct strlist needed;
	bool skips_default_directories;
};

/* Clear it either way. */
bool dynamic_read(struct dynamic *dynamic, const struct image *image, struct error *error);
void dynamic_clear(struct dynamic *dynamic);
