#include "origin/map_inputs.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/mapped_file.h"
#include "base/path.h"
#include "base/text.h"

/* A wanted range, and the file that holds its input. */
struct placed {
	char *path;
	char *member; /* a base name, since each linker spells a thin archive's in its own way */
	const char *section;
	uint64_t size;
	struct map_input *input;
	size_t copies_found; /* of the first of those that are alike in all of the above */
};

struct examiner {
	struct origin_search *search;
	map_object_visitor *visit;
	void *context;
	struct input_file file;
	struct placed *first, *end; /* those of `file`, sorted */
};

bool map_inputs_open(struct map_inputs *inputs, const char *path, const struct image *output)
{
	inputs->text = mapped_file_read_text(path);
	if (inputs->text)
		link_map_parse(&inputs->map, inputs->text, output);
	inputs->of = memory_new(inputs->map.ranges.count + 1, sizeof(*inputs->of));
	for (size_t i = 0; i < inputs->map.ranges.count; i++)
		inputs->of[i].range = &inputs->map.ranges.items[i];
	return inputs->map.ranges.count != 0;
}

/* File names may have parentheses too, so the file system says where the member starts. */
static bool split_input(const char *input, struct placed *placed)
{
	for (const char *at = input; text_ends_with(input, ")") && (at = strchr(at, '(')); at++) {
		AUTO_FREE char *archive = text_copy_bytes(input, (size_t)(at - input));
		AUTO_FREE char *member = text_copy_bytes(at + 1, strlen(at) - 2);

		if (access(archive, F_OK) == 0) {
			placed->path = text_copy(archive);
			placed->member = text_copy(path_base(member));
			return true;
		}
	}
	if (access(input, F_OK) != 0)
		return false;
	placed->path = text_copy(input);
	placed->member = text_copy("");
	return true;
}

/* Without a section, the key stands for its whole member. */
static int compare_in_file(const struct placed *placed, const struct placed *key)
{
	int order = strcmp(placed->member, key->member);

	if (order || !key->section)
		return order;
	order = strcmp(placed->section, key->section);
	return order ? order : (placed->size > key->size) - (placed->size < key->size);
}

static int compare_placed(const void *a, const void *b)
{
	const struct placed *left = a;
	const struct placed *right = b;
	int order = strcmp(left->path, right->path);

	order = order ? order : compare_in_file(left, right);
	return order ? order : (left->input > right->input) - (left->input < right->input);
}

/* The first of the file's ranges that is not below the key. */
static struct placed *find_placed(const struct examiner *examiner, const struct placed *key)
{
	struct placed *low = examiner->first;

	for (struct placed *high = examiner->end; low < high;) {
		struct placed *middle = low + (high - low) / 2;

		if (compare_in_file(middle, key) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static bool fits(const struct examiner *examiner, const struct placed *placed,
		 const struct placed *key)
{
	return placed < examiner->end && compare_in_file(placed, key) == 0;
}

/* Members may share a name, which is all that a map gives. Each takes one copy of its sections. */
static void take_sections(const struct examiner *examiner, struct placed key,
			  const struct object *object, const struct origin *origin)
{
	AUTO_FREE const struct map_range **ranges =
		memory_new(object->image.section_count + 1, sizeof(const struct map_range *));

	for (size_t i = 0; i < object->image.section_count; i++) {
		key.section = object->image.sections[i].name;
		key.size = object->image.sections[i].size;
		if (!(object->image.sections[i].flags & SHF_EXECINSTR))
			continue;

		struct placed *first = find_placed(examiner, &key);
		if (fits(examiner, first, &key) &&
		    fits(examiner, first + first->copies_found, &key)) {
			struct map_input *input = first[first->copies_found++].input;

			input->origin = origin;
			input->is_exact = true;
			ranges[i] = input->range;
		}
	}
	if (examiner->visit)
		examiner->visit(examiner->context, object, ranges);
}

static bool examine_object(void *context, const char *member, struct bytes bytes)
{
	struct examiner *examiner = context;
	AUTO(object_close) struct object object = { 0 };
	AUTO_FREE char *name = text_copy(member ? path_base(member) : "");
	const struct placed key = { .member = name };
	const struct placed *at = find_placed(examiner, &key);

	if (!fits(examiner, at, &key) || !object_open(&object, bytes))
		return true;

	const struct origin *origin = origins_take(&examiner->search->origins,
						   maker_examine(&examiner->file, member, &object));
	/* RISC-V's linkers shorten code, so there no size fits. */
	for (; fits(examiner, at, &key) && !at->input->origin; at++)
		at->input->origin = origin;
	take_sections(examiner, key, &object, origin);
	return true;
}

/* One walk for each archive, however many of its members are wanted. */
static void examine_file(struct examiner *examiner)
{
	struct origin_search *search = examiner->search;

	input_file_open(&examiner->file, &search->inputs.places, examiner->first->path);
	if (examiner->file.place != PLACE_TOOLCHAIN || examiner->visit)
		object_walk(examiner->file.path, examine_object, examiner);
	for (const struct placed *at = examiner->first; at < examiner->end; at++) {
		const char *member = at->member[0] ? at->member : NULL;

		if (!at->input->origin && at > examiner->first &&
		    text_equal(at[-1].member, at->member))
			at->input->origin = at[-1].input->origin;
		else if (!at->input->origin)
			at->input->origin = origins_take(
				&search->origins, maker_examine(&examiner->file, member, NULL));
	}
	input_file_close(&examiner->file);
}

void map_inputs_examine(struct map_inputs *inputs, struct origin_search *search,
			map_object_visitor *visit, void *context)
{
	AUTO_FREE struct placed *all = memory_new(inputs->map.ranges.count + 1, sizeof(*all));
	struct examiner examiner = { .search = search, .visit = visit, .context = context };
	size_t count = 0;

	for (size_t i = 0; i < inputs->map.ranges.count; i++) {
		const struct map_range *range = inputs->of[i].range;

		all[count] = (struct placed){ .section = range->section,
					      .size = range->size,
					      .input = &inputs->of[i] };
		count += inputs->of[i].is_wanted && split_input(range->input, &all[count]);
	}
	qsort(all, count, sizeof(*all), compare_placed);
	for (examiner.first = examiner.end = all; examiner.first < all + count;
	     examiner.first = examiner.end) {
		while (examiner.end < all + count &&
		       text_equal(examiner.end->path, examiner.first->path))
			examiner.end++;
		examine_file(&examiner);
	}
	for (size_t i = 0; i < count; i++) {
		free(all[i].path);
		free(all[i].member);
	}
}

void map_inputs_clear(struct map_inputs *inputs)
{
	free(inputs->text);
	link_map_clear(&inputs->map);
	free(inputs->of);
}
