/* Tells a person why a link was refused or warned about, and the ways out, on one screen. */
#pragma once

#include <stdio.h>

#include "origin/verified_file.h"
#include "policy/assess.h"

struct link_report {
	const char *output;
	const struct verified_file *file; /* that the assessment is of */
	const struct problems *problems;
	const struct assessment *assessment;
	const struct config *config;
	const struct strlist *sources; /* that the command compiled */
	const struct strlist *last_notes;
	bool is_stripped; /* the output is, whether or not `file` is */
	bool is_coloured;
};

/* Writes nothing if the assessment's severity is `ignore`. */
void link_report_write(FILE *out, const struct link_report *report);
