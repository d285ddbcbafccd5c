/* Where the running program is. */
#pragma once

#include "base/memory.h"

/* The path that was executed, which for a shim is the link's. */
NEVER_NULL const char *self_invoked_path(void);

/* The executable itself, looked up once. */
NEVER_NULL const char *self_real_path(void);
