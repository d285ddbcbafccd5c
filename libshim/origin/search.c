#include "origin/search.h"

#include "origin/maker.h"
#include "origin/traits.h"

static void restart(struct origin_search *search)
{
	origins_clear(&search->origins);
	search->origins.of = memory_new(search->file->verification.findings.count + 1,
					sizeof(*search->origins.of));
}

bool origin_find(struct origin_search *search, enum effort effort, struct error *error)
{
	const struct link_method *method = search->link->method;

	if (!search->origins.of)
		restart(search);
	if (!method->efforts[effort])
		return true;
	if (!method->efforts[effort](search, error))
		return false;
	traits_read(search->file, &search->origins);
	return true;
}

bool origin_search_take_twin(struct origin_search *search, const char *path, struct error *error)
{
	struct verified_file *twin = &search->twin;

	if (!verified_file_open(twin, path, error))
		return false;
	if (twin->image.arch != search->file->image.arch)
		return FAIL(error, "linking again gave another kind of file");
	if (!verified_file_verify(twin, link_harm_search(search->link), error) ||
	    !verified_file_read_names(twin, error))
		return false;
	search->file = twin;
	restart(search);
	return true;
}

void origin_search_fill(struct origin_search *search, struct origin *origin)
{
	origins_take(&search->origins, origin);
	for (size_t i = 0; i < search->file->verification.findings.count; i++) {
		if (!search->origins.of[i].origin)
			search->origins.of[i].origin = origin;
	}
}

void origin_search_clear(struct origin_search *search)
{
	origins_clear(&search->origins);
	link_inputs_clear(&search->inputs);
	verified_file_close(&search->twin);
}

static bool read_no_inputs(struct origin_search *search, struct error *error)
{
	struct origin *origin = origin_new(NULL, NULL);

	(void)error;
	origin->place = PLACE_UNSEEN;
	origin->description = "inputs that fpcc did not see";
	origin_search_fill(search, origin);
	return true;
}

const struct link_method link_method_unseen = { .efforts[EFFORT_READ_INPUTS] = read_no_inputs };

static bool read_own_marks(struct origin_search *search, struct error *error)
{
	AUTO(object_close) struct object object = { 0 };
	AUTO(input_file_close) struct input_file file = { 0 };

	(void)error;
	input_file_open(&file, &search->inputs.places, search->link->output);

	struct origin *origin = maker_examine(
		&file, NULL, object_open(&object, search->file->image.bytes) ? &object : NULL);
	origin_set_source(origin, search->link->source);
	origin_search_fill(search, origin);
	return true;
}

const struct link_method link_method_object = { .efforts[EFFORT_READ_INPUTS] = read_own_marks };
