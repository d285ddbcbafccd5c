/* The files of an .rpm. libarchive cannot read the payload that RPM 6 always writes. */
#pragma once

#include "scan/members.h"

/* False if no member could be looked for. Either way, damage may be in `error`. */
bool rpm_package_walk(struct stream *stream, const struct member_walk *walk, struct error *error);
