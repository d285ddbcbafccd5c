/*
 * Remembers, in the user's cache, the outputs that a link let pass although they are not clean.
 * fpenv's last look cannot tell where their code came from, and goes by this instead.
 */
#pragma once

#include "elf/image.h"
#include "policy/assess.h"

/* If the cache cannot be written, the last look will name the file. */
void accepted_code_record(const struct image *output, const struct assessment *assessment);

/* What a link in `warn` mode only warned of counts in that mode alone. */
bool accepted_code_has(const struct image *image, enum mode mode);
