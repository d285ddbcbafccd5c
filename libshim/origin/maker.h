/* What an object shows of its making: which compiler, if any, and under which exemptions. */
#pragma once

#include "origin/object.h"
#include "origin/origin.h"

/* An input of the link, for the origins of all the objects in it. */
struct input_file {
	const char *path;
	char *real_path;
	enum input_place place;
	enum {
		MARKS_NOT_READ,
		MARKS_KEPT, /* by some member, so the archive was not stripped of them */
		MARKS_ABSENT,
	} marks;
};

void input_file_open(struct input_file *file, const struct places *places, const char *path);
void input_file_close(struct input_file *file);

/* The origin of an object in that file. `object` is NULL if it could not be read. */
NEVER_NULL struct origin *maker_examine(struct input_file *file, const char *member,
					const struct object *object);
