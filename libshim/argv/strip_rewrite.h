/* The command line of GNU's, LLVM's and elfutils' strip. */
#pragma once

#include "argv/rewrite.h"

/* Turns every way of removing function symbols, the default too, into removing debug info. */
void strip_keep_symbols(const struct strlist *words, struct rewrite *rewrite);
