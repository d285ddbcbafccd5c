/* Writes untrusted text so that it stays text. */
#pragma once

#include <stdio.h>

/* For people: control characters, direction overrides and invalid UTF-8 become \xNN. */
void escape_text(FILE *out, const char *text);

/* A quoted JSON string, or null. Invalid UTF-8 becomes U+FFFD. */
void escape_json(FILE *out, const char *text);
