/* The cheap way to origins: no map, and one pass over the inputs' symbol tables. */
#pragma once

#include "origin/search.h"

/* An object is a candidate for a function if it defines one of that name and size. */
void by_symbols_find(struct origin_search *search);
