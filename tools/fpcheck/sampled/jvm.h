/* How a running JVM was started. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

/* False also if that cannot be told: it has ended, or is part of a program with its own options. */
bool jvm_lacks_frame_pointers(pid_t pid);
