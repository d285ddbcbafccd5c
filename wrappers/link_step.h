/* Runs a link, verifies what it made, and refuses it if the assessment says so. */
#pragma once

#include "origin/link.h"
#include "wrapper.h"

/* The wrapper's last act, so it leaves its memory to the kernel. `driver` is NULL for a linker. */
bool wrapper_link(struct wrapper *wrapper, const struct rewrite *rewrite, const char *output,
		  const struct cc_command *driver, struct error *error);

/*
 * Runs a command whose target is not ours, as it is. `output` is NULL unless it links. That is
 * judged only if it turns out to be for Linux after all.
 */
bool wrapper_pass_foreign(struct wrapper *wrapper, const char *output,
			  const struct cc_command *driver, struct error *error);

/* Whether it falls to this wrapper to check what it links. */
bool wrapper_verifies(const struct wrapper *wrapper);

/* Judges a file that exists, reports on it, and sets `status` if it is refused. */
void wrapper_verify(struct wrapper *wrapper, const struct link *link);
