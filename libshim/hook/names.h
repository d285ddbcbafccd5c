/* What the hook can tell from a program's name. */
#pragma once

#include "hook/span.h"

enum name_kind {
	NAME_PLAIN,
	NAME_C_COMPILER,
	NAME_OTHER_TOOL,
	NAME_WRAPPER, /* or fpenv */
	NAME_HOST, /* it loads or serves other programs, which the hook could not examine first */
};

enum name_kind hook_name_kind(struct span name);
