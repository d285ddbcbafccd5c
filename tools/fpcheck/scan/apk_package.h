/* The files of a package of apk 3, which no library of ours reads. Those of apk 2 are tar files. */
#pragma once

#include "scan/members.h"

/* As rpm_package_walk(). An index starts like a package, and gives false without an error. */
bool apk_package_walk(struct stream *stream, const struct member_walk *walk, struct error *error);
