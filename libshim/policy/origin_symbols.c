/* The cheap way to origins: no second link, and one pass over the inputs' symbol tables. */
#include <stdlib.h>

#include "base/text.h"
#include "policy/origin.h"

struct wanted {
	const struct symbol *symbol; /* NULL in an empty slot */
	uint64_t hash;
	struct offence *offence; /* NULL if the symbol only shows that its object was linked */
};

struct claim {
	struct offence *offence;
	const struct origin *origin;
};

struct matcher {
	struct origins *origins;
	struct wanted *slots; /* open addressing; one name may fill several */
	size_t mask;
	ARRAY_OF(struct offence *) contested;
	ARRAY_OF(struct claim) weak_copies; /* in the order of the link */
	bool sizes_may_shrink;
	const char *path;
	enum origin_class by_place;
};

static void index_symbols(struct matcher *matcher, struct offences *offences,
			  const struct aliases *aliases)
{
	AUTO_FREE struct offence **owners = memory_new(aliases->symbols.count + 1, sizeof(*owners));
	size_t size = 2;

	for (size_t i = 0; i < offences->count; i++) {
		struct offence *offence = &offences->items[i];
		const struct alias_range range = aliases_at(aliases, offence->finding->address);

		const struct symbol *symbols = aliases->symbols.items + range.first;
		bool any_sized = false;

		for (size_t j = 0; j < range.count; j++)
			any_sized |= symbols[j].size != 0;
		/* An empty function shares its address with the next, which may be another
		 * object's. */
		for (size_t j = 0; offence->needs_origin && j < range.count; j++)
			owners[range.first + j] =
				symbols[j].size != 0 || !any_sized ? offence : NULL;
	}
	while (size < 2 * aliases->symbols.count)
		size *= 2;
	matcher->slots = memory_new(size, sizeof(*matcher->slots));
	matcher->mask = size - 1;
	for (size_t i = 0; i < aliases->symbols.count; i++) {
		const struct symbol *symbol = &aliases->symbols.items[i];
		const uint64_t hash = text_hash(symbol->name);
		size_t slot = hash & matcher->mask;

		while (matcher->slots[slot].symbol)
			slot = (slot + 1) & matcher->mask;
		matcher->slots[slot] = (struct wanted){ symbol, hash, owners[i] };
	}
}

static bool is_linked(const void *context, const char *name)
{
	const struct matcher *matcher = context;
	const uint64_t hash = text_hash(name);
	size_t slot = hash & matcher->mask;

	while (matcher->slots[slot].symbol && matcher->slots[slot].hash != hash)
		slot = (slot + 1) & matcher->mask;
	return matcher->slots[slot].symbol != NULL;
}

static bool fits(const struct matcher *matcher, const struct symbol *linked,
		 const struct symbol *defined)
{
	return (linked->size == defined->size ||
		(matcher->sizes_may_shrink && linked->size < defined->size)) &&
	       (defined->binding != STB_LOCAL || linked->binding == STB_LOCAL) &&
	       text_equal(linked->name, defined->name);
}

static bool are_alike(const struct origin *a, const struct origin *b)
{
	return a->class == b->class && !a->mark && !b->mark;
}

static void claim(struct matcher *matcher, struct offence *offence, const struct origin *origin,
		  const struct symbol *defined)
{
	const struct origin *earlier = offence->origin;

	if (!earlier)
		offence->origin = origin;
	else if (earlier == origin ||
		 (earlier->class == CLASS_TOOLCHAIN && origin->class == CLASS_TOOLCHAIN))
		return;
	else if (defined->binding != STB_WEAK || !are_alike(earlier, origin))
		ARRAY_PUSH(&matcher->contested, offence);
	else if (!earlier->surely_linked)
		ARRAY_PUSH(&matcher->weak_copies, (struct claim){ offence, origin });
}

/* The next slot, from `*slot` on, whose symbol the defined one could have become. */
static const struct wanted *next_fit(const struct matcher *matcher, const struct symbol *defined,
				     uint64_t hash, size_t *slot)
{
	while (matcher->slots[*slot & matcher->mask].symbol) {
		const struct wanted *wanted = &matcher->slots[(*slot)++ & matcher->mask];

		if (wanted->hash == hash && fits(matcher, wanted->symbol, defined))
			return wanted;
	}
	return NULL;
}

/*
 * Many objects have a copy of one static function. While every copy is an offence, any pairing
 * with the objects blames the right ones, so each object takes the first copy that is free.
 */
static struct offence *free_copy(const struct matcher *matcher, const struct symbol *defined,
				 uint64_t hash, const struct origin *origin)
{
	struct offence *first_free = NULL;
	size_t slot = hash;

	for (const struct wanted *wanted; (wanted = next_fit(matcher, defined, hash, &slot));) {
		if (!wanted->offence ||
		    (wanted->offence->origin && !are_alike(wanted->offence->origin, origin)))
			return NULL;
		if (!first_free && !wanted->offence->origin)
			first_free = wanted->offence;
	}
	return first_free;
}

struct object {
	const struct image *image;
	const char *member;
	struct origin *origin; /* made when it is first needed */
	bool surely_linked;
};

static void match_symbol(struct matcher *matcher, struct object *object,
			 const struct symbol *defined)
{
	const uint64_t hash = text_hash(defined->name);
	size_t slot = hash;

	for (const struct wanted *wanted; (wanted = next_fit(matcher, defined, hash, &slot));) {
		object->surely_linked |= defined->binding == STB_GLOBAL;
		if (!wanted->offence)
			continue;
		if (!object->origin) {
			object->origin =
				origins_add(matcher->origins, matcher->path, object->member);
			origin_examine(object->origin, matcher->by_place, object->image);
		}

		struct offence *copy = defined->binding == STB_LOCAL
					       ? free_copy(matcher, defined, hash, object->origin)
					       : NULL;
		claim(matcher, copy ? copy : wanted->offence, object->origin, defined);
		if (copy)
			return;
	}
}

static void match_object(void *context, const char *member, const struct image *image)
{
	AUTO(error_clear) struct error ignored = { 0 };
	struct object object = { .image = image, .member = member, .surely_linked = !member };
	struct symbol_table table;

	if (!symbol_table_open(&table, image, SHT_SYMTAB, &ignored))
		return;
	for (size_t i = 0; i < table.count; i++) {
		const struct symbol symbol = symbol_table_get(&table, i);

		if (symbol.section && (symbol.section->flags & SHF_EXECINSTR) && symbol.name[0])
			match_symbol(context, &object, &symbol);
	}
	if (object.origin)
		object.origin->surely_linked = object.surely_linked;
}

/* Of equal weak copies the linker keeps the first that it links. */
static void settle_claims(struct matcher *matcher)
{
	for (size_t i = 0; i < matcher->weak_copies.count; i++) {
		const struct claim *copy = &matcher->weak_copies.items[i];

		if (!copy->offence->origin->surely_linked && copy->origin->surely_linked)
			copy->offence->origin = copy->origin;
	}
	for (size_t i = 0; i < matcher->weak_copies.count; i++) {
		if (!matcher->weak_copies.items[i].offence->origin->surely_linked)
			ARRAY_PUSH(&matcher->contested, matcher->weak_copies.items[i].offence);
	}
	for (size_t i = 0; i < matcher->contested.count; i++)
		matcher->contested.items[i]->origin = NULL;
}

void origins_match_symbols(struct origins *origins, struct offences *offences,
			   const struct aliases *aliases, const struct link_inputs *inputs,
			   bool sizes_may_shrink)
{
	struct matcher matcher = { .origins = origins, .sizes_may_shrink = sizes_may_shrink };

	index_symbols(&matcher, offences, aliases);
	for (size_t i = 0; i < inputs->files.count; i++) {
		matcher.path = inputs->files.items[i];
		matcher.by_place = origin_class_by_place(inputs, matcher.path);

		/* A member that is wrongly passed over there costs a second link, but hides
		 * nothing. */
		symbol_test *filter = matcher.by_place == CLASS_TOOLCHAIN ? is_linked : NULL;
		origin_walk_linked_objects(matcher.path, filter, match_object, &matcher);
	}
	settle_claims(&matcher);
	free(matcher.weak_copies.items);
	free(matcher.contested.items);
	free(matcher.slots);
}
