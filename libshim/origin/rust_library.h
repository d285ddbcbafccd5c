/*
 * With LTO, rustc moves the standard library's functions into its own objects, and they keep the
 * flags that they were built with. A name's hash covers the crate that compiled it, so the
 * sysroot's symbol tables still tell them from the user's.
 */
#pragma once

#include "origin/search.h"

/* Gives those of the search's functions their true origin. */
void rust_library_find(struct origin_search *search);
