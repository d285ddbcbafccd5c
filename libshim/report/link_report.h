/* Tells a person why a link was refused or warned about, and the ways out. */
#pragma once

#include <stdio.h>

#include "policy/link_check.h"

/* Writes nothing if the result's severity is `ignore`. */
void link_report_write(FILE *out, const char *output, const struct link_result *result,
		       const struct config *config);

/* The notes and the exemption to paste, for the offences of one severity. */
void link_report_write_advice(FILE *out, const char *output, const struct link_result *result,
			      enum severity severity, const struct config *config);
