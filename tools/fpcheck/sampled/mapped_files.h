/* For `fpcheck --pid`: the files whose code running processes have mapped now. */
#pragma once

#include "base/error.h"
#include "base/strlist.h"

/* Adds a path for each that leads to it from here, also in a container or after its removal. */
bool mapped_files_list(const struct strlist *pids, struct strlist *paths, struct error *error);
