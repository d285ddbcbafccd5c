/* Room on disk for what is too large to keep in memory. */
#pragma once

#include <stdio.h>

#include "base/error.h"

/* A private file in $TMPDIR that has no name, open for writing and reading; or NULL. */
FILE *temporary_open(struct error *error);
