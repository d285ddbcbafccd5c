#include "origin/by_map.h"

#include <search.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/sorted.h"
#include "base/text.h"
#include "origin/map_inputs.h"

/* The object of one of the command's sources, or a piece of the program that LTO made. */
struct gone_object {
	const char *name; /* first, since it is the key */
	struct origin *origin;
};

static int compare_names(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static struct gone_object *find_or_add(void **tree, const char *name)
{
	void *node = tfind(&name, tree, compare_names);

	if (!node) {
		struct gone_object *object = memory_new(1, sizeof(*object));

		object->name = name;
		node = memory_checked(tsearch(object, tree, compare_names));
	}
	return *(struct gone_object **)node;
}

/* The driver makes up the names of its sources' objects, but hands them over in their order. */
static void list_temporary_objects(const struct link_map *map, struct strlist *names)
{
	const char *const *from_lto =
		TEXTS("*.ltrans*", "*lto-llvm-*", "*.lto.*", "*.debug.temp.o");

	for (size_t i = 0; i < map->inputs.count; i++) {
		const char *name = map->inputs.items[i];

		if (text_ends_with(name, ".o") &&
		    (i == 0 || !text_equal(name, map->inputs.items[i - 1])) &&
		    !text_matches_any(name, from_lto) && access(name, F_OK) != 0 &&
		    !strlist_contains(names, name))
			strlist_add(names, name);
	}
}

static void name_sources(struct origin_search *search, const struct link_map *map, void **tree)
{
	const struct cc_command *driver = search->link->driver;
	AUTO(strlist_clear) struct strlist objects = { 0 };
	size_t next = 0;

	if (!driver || driver->source_count + driver->assembly_count == 0)
		return;
	list_temporary_objects(map, &objects);

	/* With LTO, only the objects of assembly files have code of their own. */
	const bool has_all = objects.count == driver->source_count + driver->assembly_count;
	if (!has_all && !(driver->uses_lto && objects.count == driver->assembly_count))
		return;
	for (size_t i = 0; i < driver->arguments.count && next < objects.count; i++) {
		const struct cc_argument *argument = &driver->arguments.items[i];

		if (argument->role != CC_ASSEMBLY && !(argument->role == CC_SOURCE && has_all))
			continue;

		const char *name = objects.items[next++];
		void *node = tfind(&name, tree, compare_names);
		if (node)
			origin_set_source((*(struct gone_object **)node)->origin, argument);
	}
}

static void examine_gone_objects(struct origin_search *search, struct map_inputs *inputs)
{
	const struct eh_frame *unwind = &search->file->verification.unwind;
	void *tree = NULL;

	for (size_t i = 0; i < inputs->map.ranges.count; i++) {
		struct map_input *input = &inputs->of[i];

		if (input->is_wanted && !input->origin) {
			struct gone_object *object = find_or_add(&tree, input->range->input);

			if (!object->origin)
				object->origin =
					origins_take(&search->origins, origin_new(NULL, NULL));
			input->origin = object->origin;
		}
	}
	for (size_t i = 0; tree && i < inputs->map.ranges.count; i++) {
		const struct map_range *range = inputs->of[i].range;
		void *node = tfind(&range->input, &tree, compare_names);

		if (node)
			(*(struct gone_object **)node)->origin->has_fdes |=
				COUNT_BELOW(&unwind->fdes, range->address + range->size) >
				COUNT_BELOW(&unwind->fdes, range->address);
	}
	if (tree)
		name_sources(search, &inputs->map, &tree);
	tdestroy(tree, free);
}

/* NULL if the map has no range for it. */
static struct map_input *input_of(const struct map_inputs *inputs, const struct finding *finding)
{
	const struct map_range *range = link_map_find(&inputs->map, finding->address);

	return range ? &inputs->of[range - inputs->map.ranges.items] : NULL;
}

bool by_map_find(struct origin_search *search, const char *map_path)
{
	const struct verification *verification = &search->file->verification;
	AUTO(map_inputs_clear) struct map_inputs inputs = { 0 };

	if (!map_inputs_open(&inputs, map_path, &search->file->image))
		return false;
	for (size_t i = 0; i < verification->findings.count; i++) {
		struct map_input *input = input_of(&inputs, &verification->findings.items[i]);

		if (input)
			input->is_wanted = true;
	}
	map_inputs_examine(&inputs, search, NULL, NULL);
	examine_gone_objects(search, &inputs);
	for (size_t i = 0; i < verification->findings.count; i++) {
		const struct map_input *input = input_of(&inputs, &verification->findings.items[i]);

		search->origins.of[i] =
			(struct attribution){ .origin = input ? input->origin : NULL };
	}
	return true;
}
