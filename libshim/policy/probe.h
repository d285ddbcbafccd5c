/* Tells a build system's test programs, which must never fail or print, from its real work. */
#pragma once

#include <stdbool.h>

/* `output` is absolute. `input` may be relative, or NULL to judge by the output alone. */
bool probe_recognise(const char *output, const char *input);
