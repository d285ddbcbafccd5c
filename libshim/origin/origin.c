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

void origin_set_source(struct origin *origin, const struct cc_argument *source)
{
	origin->source = text_copy(source->value);
	origin->maker = source->role == CC_ASSEMBLY ? MAKER_ASSEMBLER : MAKER_COMPILER;
	origin->has_lines = true;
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
		free(origin->file_name);
		exempt_marks_clear(&origin->marks);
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

/* A compiler that describes one function describes them all. */
static bool is_undescribed(const struct origin *origin, unsigned traits)
{
	if (traits & TRAIT_LINES)
		return false;
	if ((traits & TRAIT_NO_LINES) && origin->has_lines)
		return true;
	if (!(traits & TRAIT_NO_FDE) || origin->may_lack_fdes)
		return false;
	return origin->has_fdes ? !(traits & TRAIT_NO_TABLE) : origin->maker != MAKER_COMPILER;
}

enum origin_class origin_class_of(const struct origin *origin, unsigned traits)
{
	if (origin->place == PLACE_TOOLCHAIN)
		return CLASS_TOOLCHAIN;
	if (origin->maker == MAKER_ASSEMBLER || (traits & TRAIT_HAND_WRITTEN) ||
	    is_undescribed(origin, traits))
		return CLASS_ASSEMBLY;
	if (origin->maker == MAKER_SELF_CONTAINED && !(traits & (TRAIT_USUAL_ROWS | TRAIT_LINES)))
		return CLASS_ASSEMBLY;
	/* The marks of a merged object speak only for some of its parts. */
	if (origin->is_merged && (traits & TRAIT_ODD_ROWS) && !(traits & TRAIT_LINES))
		return CLASS_ASSEMBLY;
	return origin->place == PLACE_SYSTEM ? CLASS_PREBUILT : CLASS_COMPILED;
}

bool origin_compiled_frame(const struct origin *origin, unsigned traits)
{
	return origin->maker == MAKER_COMPILER && origin->place != PLACE_TOOLCHAIN &&
	       origin->place != PLACE_UNSEEN && (traits & TRAIT_COMPILERS_FRAME) &&
	       !is_undescribed(origin, traits);
}

bool origin_is_flagless(const struct origin *origin)
{
	return origin->compiler && !origin->compiler->flag;
}
