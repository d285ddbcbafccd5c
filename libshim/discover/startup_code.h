/* Code that comes from the linker and the start files, for which no build flag is to blame. */
#pragma once

#include "discover/program.h"

bool startup_code_is(const struct function_list *list, size_t index);
