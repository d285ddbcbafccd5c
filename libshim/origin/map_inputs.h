/* Opens the inputs that a linker's map names, each once. */
#pragma once

#include "origin/link_map.h"
#include "origin/maker.h"
#include "origin/search.h"

/* What is known of one range of the map. */
struct map_input {
	const struct map_range *range;
	const struct origin *origin; /* NULL if the object is gone, or the range was not wanted */
	bool is_wanted;
	bool is_exact; /* the object has a section of the range's name and size */
};

struct map_inputs {
	char *text;
	struct link_map map;
	struct map_input *of; /* for each range */
};

/* False if there is no such file, or it is in no format that is known. Clear it either way. */
bool map_inputs_open(struct map_inputs *inputs, const char *path, const struct image *output);

/* For the sections of an object that are exactly a range. `ranges` has one, or NULL, for each. */
typedef void map_object_visitor(void *context, const struct object *object,
				const struct map_range *const *ranges);

/* Gives each wanted range its origin, which the search will own. `visit` may be NULL. */
void map_inputs_examine(struct map_inputs *inputs, struct origin_search *search,
			map_object_visitor *visit, void *context);

void map_inputs_clear(struct map_inputs *inputs);
