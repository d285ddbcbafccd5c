/* The user's directory for what fpcc can make again, and what it tells compiler caches. */
#pragma once

#include "base/memory.h"

/* Starts the name of a file that fpenv adds to the keys of ccache and sccache. */
#define CACHE_KEY_PREFIX "fpcc-settings-"

/* Creates it if need be. NULL if there is no place that we own and can write. Caller frees. */
char *cache_directory(void);

/* A list of files with colons between them, without those of fpenv. Caller frees. */
NEVER_NULL char *cache_keys_without_ours(const char *files);
