#include "origin/by_map.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/path.h"
#include "base/sorted.h"
#include "base/text.h"
#include "elf/eh_frame.h"
#include "origin/link_map.h"
#include "origin/material.h"

/* A finding, and the input that the map has it in. */
struct placed {
	const struct map_range *range;
	char *path;   /* NULL if the input is gone */
	char *member; /* a base name, since each linker spells a thin archive's in its own way */
	const struct finding *finding;
	struct attribution *attribution;
	size_t copies_found; /* of the first of the findings that share its member and its name */
};

struct mapper {
	struct origin_search *search;
	const struct relink *relink;
	struct link_map map;
	ARRAY_OF(struct placed) placed;  /* by input, and then by name */
	struct strlist inputs_with_fdes; /* sorted; listed only if an input is gone */

	/* The file that is being walked, and its part of `placed`. */
	struct input_file file;
	size_t first, end;
};

/* File names may have parentheses too, so the file system says where the member starts. */
static void split_input(const struct mapper *mapper, struct placed *placed)
{
	const char *input = placed->range->input;

	for (const char *at = input; text_ends_with(input, ")") && (at = strchr(at, '(')); at++) {
		AUTO_FREE char *archive = text_copy_bytes(input, (size_t)(at - input));
		AUTO_FREE char *member = text_copy_bytes(at + 1, strlen(at) - 2);

		if (access(archive, F_OK) == 0) {
			placed->path = text_copy(archive);
			placed->member = text_copy(path_base(member));
			return;
		}
	}
	if (access(input, F_OK) == 0 && !(mapper->relink && relink_made(mapper->relink, input)))
		placed->path = text_copy(input);
}

static const char *or_empty(const char *text)
{
	return text ? text : "";
}

static int compare_inputs(const struct placed *left, const struct placed *right)
{
	const int by_path = strcmp(or_empty(left->path), or_empty(right->path));

	if (by_path)
		return by_path;
	return left->path ? strcmp(or_empty(left->member), or_empty(right->member))
			  : strcmp(left->range->input, right->range->input);
}

static int compare_placed(const void *a, const void *b)
{
	const struct finding *left = ((const struct placed *)a)->finding;
	const struct finding *right = ((const struct placed *)b)->finding;
	int order = compare_inputs(a, b);

	if (order == 0)
		order = strcmp(or_empty(left->name), or_empty(right->name));
	return order ? order : (left > right) - (left < right);
}

static void place_findings(struct mapper *mapper)
{
	const struct verification *verification = &mapper->search->file->verification;
	struct placed last = { 0 };

	ARRAY_RESERVE(&mapper->placed, verification->findings.count);
	for (size_t i = 0; i < verification->findings.count; i++) {
		const struct finding *finding = &verification->findings.items[i];
		struct placed placed = { .range = link_map_find(&mapper->map, finding->address),
					 .finding = finding,
					 .attribution = &mapper->search->origins.of[i] };

		if (!placed.range)
			continue;
		if (last.range && text_equal(last.range->input, placed.range->input)) {
			placed.path = last.path ? text_copy(last.path) : NULL;
			placed.member = last.member ? text_copy(last.member) : NULL;
		} else {
			split_input(mapper, &placed);
		}
		ARRAY_PUSH(&mapper->placed, placed);
		last = placed;
	}
	if (mapper->placed.count)
		qsort(mapper->placed.items, mapper->placed.count, sizeof(struct placed),
		      compare_placed);
}

/* A `function` of NULL stands for any. Past the file's findings, all is greater. */
static int compare_at(const struct mapper *mapper, size_t index, const char *member,
		      const char *function)
{
	if (index >= mapper->end)
		return 1;

	const struct placed *placed = &mapper->placed.items[index];
	const int order = strcmp(or_empty(placed->member), member);
	return order || !function ? order : strcmp(or_empty(placed->finding->name), function);
}

/* The first of the file's findings that is not below these names. */
static size_t find_placed(const struct mapper *mapper, const char *member, const char *function)
{
	size_t low = mapper->first;

	for (size_t high = mapper->end; low < high;) {
		const size_t middle = low + (high - low) / 2;

		if (compare_at(mapper, middle, member, function) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* Members may share a name, which is all that a map gives. Each takes one copy of its functions. */
static void take_functions(struct mapper *mapper, const char *member, const struct object *object,
			   const struct origin *origin)
{
	struct placed *placed = mapper->placed.items;
	struct object_symbol symbol;

	for (size_t next = 0; object_next_function(object, &next, &symbol);) {
		const size_t first = find_placed(mapper, member, symbol.name);

		if (first < mapper->end && compare_at(mapper, first + placed[first].copies_found,
						      member, symbol.name) == 0)
			placed[first + placed[first].copies_found++].attribution->origin = origin;
	}
}

static void examine_object(void *context, const char *member, struct bytes bytes)
{
	struct mapper *mapper = context;
	const struct placed *placed = mapper->placed.items;
	const char *name = path_base(or_empty(member));
	size_t at = find_placed(mapper, name, NULL);
	struct object object;

	if (compare_at(mapper, at, name, NULL) != 0 || !object_open(&object, bytes))
		return;

	const struct origin *origin = origins_take(
		&mapper->search->origins, material_examine(&mapper->file, member, &object));
	for (; compare_at(mapper, at, name, NULL) == 0 && !placed[at].attribution->origin; at++)
		placed[at].attribution->origin = origin;
	take_functions(mapper, name, &object, origin);
}

/* One walk for each archive, however many of its members are wanted. */
static void examine_file(struct mapper *mapper)
{
	struct origin_search *search = mapper->search;

	input_file_open(&mapper->file, &search->inputs.places,
			mapper->placed.items[mapper->first].path);
	if (mapper->file.place != PLACE_TOOLCHAIN)
		object_walk(mapper->file.path, examine_object, mapper);
	for (size_t i = mapper->first; i < mapper->end; i++) {
		const struct placed *placed = &mapper->placed.items[i];

		if (i > mapper->first && !placed->attribution->origin &&
		    compare_inputs(placed - 1, placed) == 0)
			placed->attribution->origin = placed[-1].attribution->origin;
		else if (!placed->attribution->origin)
			placed->attribution->origin =
				origins_take(&search->origins,
					     material_examine(&mapper->file, placed->member, NULL));
	}
	input_file_close(&mapper->file);
}

static const struct cc_argument *source_of(const struct mapper *mapper, const char *object)
{
	const struct strlist *objects = &mapper->relink->temporary_objects;
	const struct cc_command *driver = mapper->search->link->driver;
	const struct cc_argument *found = NULL;
	size_t count = 0;

	for (size_t i = 0; driver && i < driver->arguments.count; i++) {
		const struct cc_argument *argument = &driver->arguments.items[i];

		if (!cc_argument_is_translated(argument))
			continue;
		if (count < objects->count && text_equal(objects->items[count], object))
			found = argument;
		count++;
	}
	return count == objects->count ? found : NULL;
}

static bool list_inputs_with_fdes(struct mapper *mapper, struct error *error)
{
	AUTO(eh_frame_clear) struct eh_frame unwind = { 0 };

	if (!eh_frame_read(&unwind, &mapper->search->file->image, error))
		return false;
	for (size_t i = 0; i < mapper->map.ranges.count; i++) {
		const struct map_range *range = &mapper->map.ranges.items[i];

		if (COUNT_BELOW(&unwind.fdes, range->address + range->size) >
		    COUNT_BELOW(&unwind.fdes, range->address))
			strlist_add(&mapper->inputs_with_fdes, range->input);
	}
	strlist_sort(&mapper->inputs_with_fdes);
	return true;
}

/* The object of one of the command's sources, or a piece of the program that LTO made. */
static void examine_generated(struct mapper *mapper)
{
	const char *input = mapper->placed.items[mapper->first].range->input;
	const struct cc_argument *source = source_of(mapper, input);
	struct origin *origin = origins_take(&mapper->search->origins, origin_new(NULL, NULL));

	origin->has_fdes = strlist_sorted_contains(&mapper->inputs_with_fdes, input);
	if (source) {
		origin->source = text_copy(source->value);
		origin->material =
			source->role == CC_ASSEMBLY ? MATERIAL_ASSEMBLY : MATERIAL_COMPILED;
		origin->has_lines = true;
	}
	for (size_t i = mapper->first; i < mapper->end; i++)
		mapper->placed.items[i].attribution->origin = origin;
}

static bool are_in_one_file(const struct placed *a, const struct placed *b)
{
	return a->path && b->path ? text_equal(a->path, b->path) : compare_inputs(a, b) == 0;
}

static void mapper_clear(struct mapper *mapper)
{
	for (size_t i = 0; i < mapper->placed.count; i++) {
		free(mapper->placed.items[i].path);
		free(mapper->placed.items[i].member);
	}
	free(mapper->placed.items);
	strlist_clear(&mapper->inputs_with_fdes);
	link_map_clear(&mapper->map);
}

bool by_map_find(struct origin_search *search, const char *map_path, const struct relink *relink,
		 struct error *error)
{
	AUTO_FREE char *text = mapped_file_read_text(map_path);
	AUTO(mapper_clear) struct mapper mapper = { .search = search, .relink = relink };

	if (!text)
		return FAIL(error, "the linker wrote no map");
	link_map_parse(&mapper.map, text, &search->file->image);
	if (mapper.map.ranges.count == 0)
		return FAIL(error, "the linker's map is in a format that fpcc does not know");
	place_findings(&mapper);
	if (relink && mapper.placed.count && !mapper.placed.items[0].path &&
	    !list_inputs_with_fdes(&mapper, error))
		return false;
	for (; mapper.first < mapper.placed.count; mapper.first = mapper.end) {
		const struct placed *first = &mapper.placed.items[mapper.first];

		while (mapper.end < mapper.placed.count &&
		       are_in_one_file(first, &mapper.placed.items[mapper.end]))
			mapper.end++;
		if (first->path)
			examine_file(&mapper);
		else if (relink)
			examine_generated(&mapper);
	}
	return true;
}
