/* Reads what is on disk: files, and directories without following their symbolic links. */
#pragma once

#include "scan/content.h"

/* One content for each path, which the caller frees. "-" is stdin. See also stored.h. */
struct content **gather_paths(const struct checker *checker, struct needs needs, char *const *paths,
			      size_t count);

/* A library, or a file of the dynamic loader. Archives are not opened. */
struct content *gather_file(const struct checker *checker, const char *path);
