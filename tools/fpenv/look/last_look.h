/* When the command has ended, finds the programs and libraries that got past every wrapper. */
#pragma once

#include <time.h>

#include "config/config.h"
#include "look/seen_files.h"

struct last_look {
	const struct config *config;
	bool is_wanted;
	struct timespec since; /* older files are no build's */
	struct seen_files seen;
};

/* Before the command starts. */
void last_look_prepare(struct last_look *look, const struct config *config);

/* Reports on stderr, and returns fpenv's exit code, given the command's. */
int last_look_take(struct last_look *look, int exit_code);

void last_look_clear(struct last_look *look);
