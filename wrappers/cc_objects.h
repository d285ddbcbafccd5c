/* Compiles, and refuses an object in which the frames have made wrong code. */
#pragma once

#include "argv/cc_command.h"
#include "argv/target.h"
#include "wrapper.h"

/* Whether the command's objects need that check. Else nothing is left to do after the compiler. */
bool cc_objects_need_check(const struct wrapper *wrapper, const struct cc_command *command,
			   struct target target);

/* After the command has succeeded. Sets `status` if an object is refused. */
void cc_objects_check(struct wrapper *wrapper, const struct cc_command *command,
		      struct target target);

/* The object that a compile makes of a source, unless it is told a name. The caller frees it. */
NEVER_NULL char *cc_implied_object(const struct cc_command *command, const char *source);
