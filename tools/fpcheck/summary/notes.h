/* What a runtime must be told before its stacks are whole and have names. */
#pragma once

#include <stdio.h>

#include "report/json_writer.h"
#include "stacks/profile.h"

struct note {
	const char *kind;
	uint32_t pid;
	char *message;
};

struct notes {
	struct note *items;
	size_t count;
	size_t capacity;
};

struct notes notes_find(const struct profile *profile);
void notes_write_text(FILE *out, const struct notes *notes);
void notes_write_json(struct json_writer *json, const struct notes *notes);
void notes_clear(struct notes *notes);
