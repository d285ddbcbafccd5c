/*
 * CMake stores a compiler's path, and forgets the whole configuration when it finds another. A
 * directory that was configured without the hook has stored a shim's path, which the hook hides.
 * So those paths, and no other text, are replaced by the real tools' before CMake runs.
 */
#pragma once

#include "build/build_environment.h"

/* Does that in each build directory that is near the working directory. */
void cmake_directories_search(const struct build *build);

/* Does that in those which the command names, and with `searches` in all that are near. */
void cmake_directories_update(const struct build *build, bool searches);
