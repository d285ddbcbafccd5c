#include "origin/origin.h"

#include <stdlib.h>

#include "base/text.h"

struct origin *origin_new(const char *path, const char *member)
{
	struct origin *origin = memory_new(1, sizeof(*origin));

	origin->path = path ? text_copy(path) : NULL;
	origin->member = member ? text_copy(member) : NULL;
	return origin;
}

struct origin *origins_take(struct origins *origins, struct origin *origin)
{
	ARRAY_PUSH(&origins->all, origin);
	return origin;
}

struct guess *origins_add_guess(struct origins *origins)
{
	struct guess *guess = memory_new(1, sizeof(*guess));

	guess->number = origins->guesses.count;
	ARRAY_PUSH(&origins->guesses, guess);
	return guess;
}

void origins_clear(struct origins *origins)
{
	for (size_t i = 0; i < origins->all.count; i++) {
		struct origin *origin = origins->all.items[i];

		free(origin->path);
		free(origin->real_path);
		free(origin->member);
		free(origin->source);
		free(origin->mark);
		strlist_clear(&origin->assembly_names);
		free(origin);
	}
	for (size_t i = 0; i < origins->guesses.count; i++) {
		free(origins->guesses.items[i]->candidates.items);
		free(origins->guesses.items[i]);
	}
	free(origins->all.items);
	free(origins->guesses.items);
	free(origins->of);
	*origins = (struct origins){ 0 };
}

/* From the surest evidence to the weakest. */
static bool is_assembly(const struct origin *origin, unsigned signs, const char *name)
{
	const bool is_unmarked = origin->material == MATERIAL_UNMARKED;

	if (origin->material == MATERIAL_ASSEMBLY || (signs & SIGN_ASSEMBLY))
		return true;
	if (signs & SIGN_LINES)
		return false;
	if ((signs & SIGN_NO_LINES) && origin->has_lines)
		return true;
	if (name && strlist_sorted_contains(&origin->assembly_names, name))
		return true;
	if ((signs & SIGN_NO_FDE) && !origin->may_lack_fdes &&
	    !((signs & SIGN_NO_TABLE) && origin->has_fdes))
		return origin->has_fdes || is_unmarked;
	if (signs & SIGN_OTHER_HABITS)
		return is_unmarked || origin->is_merged;
	return is_unmarked && !origin->calls_out && !(signs & SIGN_COMPILER_SAVES);
}

enum origin_class origin_class_of(const struct origin *origin, unsigned signs, const char *name)
{
	if (origin->place == PLACE_TOOLCHAIN)
		return CLASS_TOOLCHAIN;
	if (is_assembly(origin, signs, name))
		return CLASS_ASSEMBLY;
	return origin->place == PLACE_SYSTEM ? CLASS_PREBUILT : CLASS_COMPILED;
}
