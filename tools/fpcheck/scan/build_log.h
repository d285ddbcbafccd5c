/* --build-log: which code the links of a build accepted. */
#pragma once

#include "base/strlist.h"
#include "map.h"

/* Leads from each accepted code's identity to one of `logs`. Says on stderr why it fails. */
bool build_log_load(struct map *accepted, const struct strlist *logs);
