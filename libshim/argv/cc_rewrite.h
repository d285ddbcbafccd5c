/* The commands that are derived from a user's gcc or clang command. */
#pragma once

#include "argv/cc_command.h"
#include "argv/ld_command.h"
#include "argv/rewrite.h"
#include "argv/target.h"

struct cc_edits {
	struct target target; /* zeroed, the frame flags stay as the user gave them */
	enum ld_edit linker;
	bool no_lto;
	const char *const *extra; /* more options, in a list that ends in NULL; or NULL */
};

/* Doing it twice changes nothing more, `extra` aside. */
void cc_rewrite(const struct cc_command *command, struct cc_edits edits, struct rewrite *rewrite);

/*
 * The command with no input but `source`. With an `object`, it compiles to that file and does
 * not link.
 */
void cc_isolate_source(const struct cc_command *command, const struct cc_argument *source,
		       const char *object, struct strlist *words);

/* Appends the argument's own words. */
void cc_copy_argument(const struct cc_command *command, const struct cc_argument *argument,
		      struct strlist *words);
