/* A pipe can be read only once, and a link may have to be repeated. So pipes become files. */
#pragma once

#include "argv/cc_command.h"

void link_pipes_copy(const struct strlist *words, const struct cc_command *driver);
