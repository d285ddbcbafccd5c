/* When the command has ended, finds the programs and libraries that got past every wrapper. */
#pragma once

#include <time.h>

#include "config/config.h"

struct last_look {
	const struct config *config;
	bool is_wanted;
	bool is_first;         /* in this directory */
	struct timespec since; /* older files have been looked at */
	char *stamp;           /* a link in the cache whose text is that time; or NULL */
};

/* Before the command starts. */
void last_look_prepare(struct last_look *look, const struct config *config);

/* Reports on stderr, and returns fpenv's exit code, given the command's. It changes no file there.
 */
int last_look_take(const struct last_look *look, int exit_code);

void last_look_clear(struct last_look *look);
