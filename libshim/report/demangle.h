/* Readable C++ and Rust names, from one run of c++filt. */
#pragma once

#include "base/strlist.h"

/* Replaces each mangled name in the list. Without a working c++filt on PATH, they stay. */
void demangle_names(struct strlist *names);
