/* The exact way to origins: the inputs that a linker's map names. */
#pragma once

#include "origin/search.h"

/* False if the map cannot be read. */
bool by_map_find(struct origin_search *search, const char *map_path);
