/* pacman keeps a compressed mtree file for each package. */
#pragma once

#include "packages/listing.h"

void pacman_read_database(struct listing *listing);
bool pacman_is_part(const char *path);
