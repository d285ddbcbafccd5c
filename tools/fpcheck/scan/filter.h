/* Which files the user wants checked: --only, --exclude, --platform and --unpackaged. */
#pragma once

#include "base/strlist.h"

/* Starts zeroed, but for the first four. */
struct filter {
	struct strlist only;
	struct strlist exclude;
	struct strlist platforms;
	bool leaves_out_packaged;
	struct strlist matched; /* the globs that matched something */
};

enum choice {
	CHOICE_OPEN, /* --only has not chosen it, but may choose something inside it */
	CHOICE_TAKEN,
	CHOICE_EXCLUDED,
	CHOICE_PACKAGED,
};

bool filter_is_set(const struct filter *filter);

/* The choice for the directories and archives on the command line. */
enum choice filter_start(const struct filter *filter);

/* The choice for the file at `path`, within a directory or an archive that got `outer`. */
enum choice filter_choose(struct filter *filter, enum choice outer, const char *path);

/* Whether it has one of the two usual mistakes: the path as reported, or only its last parts. */
bool filter_glob_is_meant_for(const char *glob, const char *reported_path, const char *member);
