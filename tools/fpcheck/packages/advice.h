/* What to do when stacks break in a library that came with the distribution. */
#pragma once

#include <stdio.h>

#include "base/strlist.h"

/* Names the packages and the two ways out, after an empty line. Without any, writes nothing. */
void advice_for_packages(FILE *out, const struct strlist *packages);
