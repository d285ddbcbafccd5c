/* A build under fpenv, from its variables to the last look. */
#pragma once

#include "environment.h"

/* For a shell or a CI job, which itself runs without the hook. */
bool build_list_variables(struct environment *environment, bool wants_hook, struct error *error);

/* Returns the exit code, unless the command replaces this process or a signal ends both. */
int build_run(char *const *words, bool wants_hook);
