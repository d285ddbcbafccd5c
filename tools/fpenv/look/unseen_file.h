/* Judges one file that no link is known to have made. */
#pragma once

#include "config/config.h"

/*
 * If the file is a program or a library that breaks stacks, and neither a link nor an exemption has
 * accepted it, returns a line that says so. The caller frees it.
 */
char *unseen_file_describe(const char *path, const struct config *config);
