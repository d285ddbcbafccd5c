#include "policy/problem.h"

#include <stdlib.h>

#include "base/text.h"

static const struct {
	const char *name;
	const char *description;
} kinds[PROBLEM_KIND_COUNT] = {
	[PROBLEM_NO_SYMBOLS] = { "no-symbols", "Function symbols were stripped." },
	[PROBLEM_SFRAME_MISSING] = { "sframe-missing", "There is no SFrame table." },
	[PROBLEM_SFRAME_DAMAGED] = { "sframe-damaged", "The SFrame table cannot be read." },
	[PROBLEM_SFRAME_NO_SEGMENT] = { "sframe-no-segment",
					"No segment leads to the SFrame table." },
	[PROBLEM_SFRAME_CONCATENATED] = { "sframe-concatenated",
					  "The objects' SFrame tables were not merged." },
	[PROBLEM_SFRAME_UNSORTED] = { "sframe-unsorted", "The SFrame table is not sorted." },
	[PROBLEM_SFRAME_STALE] = { "sframe-stale", "SFrame entries match no function." },
	[PROBLEM_SFRAME_UNCOVERED] = { "sframe-uncovered", "A function has no SFrame entry." },
	[PROBLEM_SFRAME_WRONG] = { "sframe-wrong", "The code contradicts an SFrame row." },
	[PROBLEM_UNWIND_WRONG] = { "unwind-wrong", "The code contradicts a row of .eh_frame." },
	[PROBLEM_UNWIND_MISSING] = { "unwind-missing", "A function moves the stack or calls, and "
						       "has no unwind entry." },
};

struct problem *problems_add(struct problems *problems, enum problem_kind kind, const char *format,
			     ...)
{
	va_list arguments;

	va_start(arguments, format);
	char *message = text_vformat(format, arguments);
	va_end(arguments);
	ARRAY_PUSH(problems, (struct problem){ .kind = kind, .message = message });
	return &problems->items[problems->count - 1];
}

void problems_add_copy(struct problems *problems, const struct problem *problem)
{
	problems_add(problems, problem->kind, "%s", problem->message)->site =
		problem_site_copy(&problem->site);
}

static char *copy_if_any(const char *text)
{
	return text ? text_copy(text) : NULL;
}

struct problem_site problem_site_of(const struct image *image, const char *name, uint64_t address,
				    uint64_t at)
{
	const struct section *section = image_object_section_at(image, address);

	return (struct problem_site){
		.function = copy_if_any(name),
		.section = section ? text_copy(section->name) : NULL,
		.base = section ? section->address : 0,
		.address = address,
		.at = at,
		.is_named_by_debug_file = image_debug_holds(image, name),
	};
}

struct problem_site problem_site_copy(const struct problem_site *site)
{
	struct problem_site copy = *site;

	copy.function = copy_if_any(site->function);
	copy.section = copy_if_any(site->section);
	return copy;
}

void problem_site_clear(struct problem_site *site)
{
	free(site->function);
	free(site->section);
	*site = (struct problem_site){ 0 };
}

void problems_drop_accepted(struct problems *problems)
{
	size_t kept = 0;

	for (size_t i = 0; i < problems->count; i++) {
		struct problem problem = problems->items[i];

		if (problem.is_accepted) {
			free(problem.message);
			problem_site_clear(&problem.site);
		} else {
			problems->items[kept++] = problem;
		}
	}
	problems->count = kept;
}

void problems_clear(struct problems *problems)
{
	for (size_t i = 0; i < problems->count; i++) {
		free(problems->items[i].message);
		problem_site_clear(&problems->items[i].site);
	}
	free(problems->items);
	*problems = (struct problems){ 0 };
}

const char *problem_name(enum problem_kind kind)
{
	return kinds[kind].name;
}

const char *problem_description(enum problem_kind kind)
{
	return kinds[kind].description;
}
