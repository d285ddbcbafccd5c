/* What a process had mapped before sampling began. */
#pragma once

#include <sys/types.h>

#include "stacks/profile.h"

/* Gives the profile the process's name and executable mappings. On failure, errno is set. */
bool proc_maps_read(pid_t pid, struct profile *profile);
