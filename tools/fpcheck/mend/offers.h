/* The files that --binaries names, read as a scan would read them. */
#pragma once

#include "sampled/binaries.h"

/* Offers every binary in those files, directories, archives and images. */
bool offers_gather(struct binaries *binaries, const struct strlist *paths, struct error *error);
