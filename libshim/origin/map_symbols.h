/* Gives a stripped output its symbols back without a second link, from the map and the inputs. */
#pragma once

#include "origin/search.h"

/* Writes a copy of the search's file that has a symbol table. */
bool map_symbols_restore(struct origin_search *search, const char *path, struct error *error);
