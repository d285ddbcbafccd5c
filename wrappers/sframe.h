/* `sframe = yes`: asks for the table, and refuses tools that cannot make it. */
#pragma once

#include "argv/cc_command.h"
#include "wrapper.h"

/* The options to add to a compiler's command, in a list that ends in NULL; or NULL. */
const char *const *sframe_options(const struct wrapper *wrapper, const struct cc_command *command);

/* These fail before the tool runs, in place of its own message or its silence. */
bool sframe_check_compiler(struct wrapper *wrapper, const struct cc_command *command,
			   struct error *error);
bool sframe_check_linker(struct wrapper *wrapper, const struct strlist *words, struct error *error);
