/* Where dpkg, apk, pacman and rpm record the files that they installed, and how. */
#pragma once

#include "packages/listing.h"

/* Whether a member of an archive must be kept for databases_read(). */
bool database_is_part(const char *path);

/* Reads each database that the listing's root has. */
void databases_read(struct listing *listing);
