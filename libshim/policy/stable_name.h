/* Names that outlive a rebuild, for baselines and fingerprints. The caller frees them. */
#pragma once

#include "base/memory.h"

/* `member` if there is one, else the base name of `path`; without a library's version. */
NEVER_NULL char *stable_file_name(const char *path, const char *member);

/* Without the suffixes of the optimiser's clones, and without Rust's hashes. */
NEVER_NULL char *stable_function_name(const char *symbol);
