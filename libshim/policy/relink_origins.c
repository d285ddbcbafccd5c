/* Turns the inputs that a linker's map names into origins. */
#include <stdlib.h>
#include <unistd.h>

#include "base/path.h"
#include "base/text.h"
#include "policy/link_map.h"
#include "policy/relink.h"

struct placed {
	const char *input;
	struct offence *offence;
};

/* The origins from `first` on are all members of one file. */
struct file_origins {
	struct origins *origins;
	size_t first;
	enum origin_class by_place;
};

static int compare_inputs(const void *a, const void *b)
{
	return strcmp(((const struct placed *)a)->input, ((const struct placed *)b)->input);
}

static const struct cc_argument *source_of(const struct relink *relink, const struct link *link,
					   const char *object)
{
	const struct strlist *objects = &relink->temporary_objects;
	const struct cc_argument *found = NULL;
	size_t count = 0;

	for (size_t i = 0; link->driver && i < link->driver->arguments.count; i++) {
		const struct cc_argument *argument = &link->driver->arguments.items[i];

		if (!cc_argument_is_translated(argument))
			continue;
		if (count < objects->count && text_equal(objects->items[count], object))
			found = argument;
		count++;
	}
	return count == objects->count ? found : NULL;
}

/* File names may have parentheses too, so the file system says where the member starts. */
static struct origin *add_origin(struct origins *origins, const struct relink *relink,
				 const struct link *link, const char *input)
{
	AUTO_FREE char *scratch = path_directory(relink->output);

	if (!path_is_within(input, scratch) && access(input, F_OK) == 0)
		return origins_add(origins, input, NULL);
	for (const char *at = input; text_ends_with(input, ")") && (at = strchr(at, '(')); at++) {
		AUTO_FREE char *archive = text_copy_bytes(input, (size_t)(at - input));
		AUTO_FREE char *member = text_copy_bytes(at + 1, strlen(at) - 2);

		if (access(archive, F_OK) == 0)
			return origins_add(origins, archive, member);
	}

	struct origin *origin = origins_add(origins, NULL, NULL);
	const struct cc_argument *source = source_of(relink, link, input);
	if (source) {
		origin->source = text_copy(source->value);
		origin->class = source->role == CC_ASSEMBLY ? CLASS_ASSEMBLY : CLASS_COMPILED;
	}
	return origin;
}

static void examine_object(void *context, const char *member, const struct image *object)
{
	const struct file_origins *file = context;

	for (size_t i = file->first; i < file->origins->count; i++) {
		struct origin *origin = file->origins->items[i];

		if (!member ||
		    (origin->member && text_equal(path_base(origin->member), path_base(member))))
			origin_examine(origin, file->by_place, object);
	}
}

/* One walk for each archive, however many of its members are wanted. */
static void examine_files(struct origins *origins, const struct link_inputs *inputs)
{
	for (size_t first = 0, end = 1; first < origins->count; first = end++) {
		const char *path = origins->items[first]->path;

		if (!path)
			continue;
		while (end < origins->count && origins->items[end]->path &&
		       text_equal(origins->items[end]->path, path))
			end++;

		struct origins run = { origins->items, end, 0 };
		struct file_origins file = { &run, first, origin_class_by_place(inputs, path) };
		if (file.by_place != CLASS_TOOLCHAIN)
			origin_walk_objects(path, examine_object, &file);
		for (size_t i = first; file.by_place == CLASS_TOOLCHAIN && i < end; i++)
			origins->items[i]->class = CLASS_TOOLCHAIN;
	}
}

static bool has_fdes(const struct link_map *map, const struct verification *verification,
		     const char *input)
{
	for (size_t i = 0; i < verification->findings.count; i++) {
		const struct finding *finding = &verification->findings.items[i];
		const struct map_range *range =
			finding->has_fde ? link_map_find(map, finding->address) : NULL;

		if (range && text_equal(range->input, input))
			return true;
	}
	return false;
}

bool relink_find_origins(struct relink *relink, const struct link *link,
			 const struct link_inputs *inputs, const struct image *output,
			 const struct verification *verification, struct origins *origins,
			 struct offences *offences, struct error *error)
{
	AUTO(link_map_clear) struct link_map map = { 0 };
	AUTO_FREE struct placed *placed = memory_new(offences->count + 1, sizeof(*placed));
	size_t count = 0;

	link_map_parse(&map, relink->map_text, output);
	if (map.ranges.count == 0)
		return FAIL(error, "the linker's map is in a format that fpcc does not know");
	for (size_t i = 0; i < offences->count; i++) {
		struct offence *offence = &offences->items[i];
		const struct map_range *range = link_map_find(&map, offence->finding->address);

		if (offence->needs_origin)
			placed[count++] = (struct placed){ range ? range->input : "", offence };
	}
	qsort(placed, count, sizeof(*placed), compare_inputs);

	struct origin *origin = NULL;
	for (size_t i = 0; i < count; i++) {
		if (i == 0 || !text_equal(placed[i].input, placed[i - 1].input)) {
			origin = add_origin(origins, relink, link, placed[i].input);
			origin->has_fdes =
				origin->source && has_fdes(&map, verification, placed[i].input);
		}
		placed[i].offence->origin = origin;
	}
	examine_files(origins, inputs);
	return true;
}
