/* Finds out from an object's name, and from the files beside it, what it was made from. */
#pragma once

#include "argv/cc_options.h"
#include "base/bytes.h"
#include "origin/origin.h"

/* CC_SOURCE, CC_ASSEMBLY, or else neither is known. */
enum cc_role source_by_name(const struct origin *origin);

/* Whether a make rule beside the object, for a target of its name, names an assembly file. */
bool source_by_rule_is_assembly(const struct origin *origin, struct bytes object);
