/* CC and its like, when they name a compiler that the hook would not know by its name. */
#pragma once

#include "base/strlist.h"

/* Adds the names of those among the NAME=VALUE words. The list of words may be NULL. */
void named_compilers_add(struct strlist *names, char *const *assignments);
