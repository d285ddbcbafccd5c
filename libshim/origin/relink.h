/* Runs a link's tool again, past every wrapper below, and into the scratch directory. */
#pragma once

#include "argv/ld_command.h"
#include "origin/link.h"

/* The link's words after `edit`, with the options for an `output` and a map. Both may be NULL. */
void relink_rewrite(const struct link *link, enum ld_edit edit, const char *output,
		    const char *map_path, struct rewrite *rewrite);

/* Returns all that the tool printed. */
char *relink_capture(const struct command *tool, const struct strlist *words, struct error *error);

/* The arguments that the link's driver gives its linker, with response files expanded. */
bool relink_ask_driver(const struct link *link, struct strlist *line, struct error *error);

/* The same for `zig cc`, and from what any verb of zig's printed. */
bool relink_ask_zig(const struct link *link, struct strlist *line, struct error *error);
bool relink_read_zig_line(const char *transcript, struct strlist *line, struct error *error);

/*
 * Words the error of a second link, and names a full disk if that is the cause. Returns false if
 * it failed, or if `has_run` but the disk is so full that its files cannot be trusted.
 */
bool relink_conclude(const struct link *link, bool has_run, struct error *error);
