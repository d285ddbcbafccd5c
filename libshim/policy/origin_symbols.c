/* The cheap way to origins: no second link, and one pass over the inputs' symbol tables. */
#include <stdlib.h>

#include "base/text.h"
#include "policy/origin.h"

struct wanted {
	const struct symbol *symbol; /* NULL in an empty slot */
	uint64_t hash;
	struct offence *offence; /* NULL if the symbol only shows that its object was linked */
};

struct matcher {
	struct origins *origins;
	struct wanted *slots; /* open addressing; one name may fill several */
	size_t mask;
	ARRAY_OF(struct offence *) contested;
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

		for (size_t j = 0; offence->needs_origin && j < range.count; j++)
			owners[range.first + j] = offence;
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

static void claim(struct matcher *matcher, struct offence *offence, const struct origin *origin)
{
	const struct origin *earlier = offence->origin;

	if (!earlier)
		offence->origin = origin;
	else if (earlier != origin &&
		 (earlier->class != CLASS_TOOLCHAIN || origin->class != CLASS_TOOLCHAIN))
		ARRAY_PUSH(&matcher->contested, offence);
}

static void match_object(void *context, const char *member, const struct image *object)
{
	struct matcher *matcher = context;
	AUTO(error_clear) struct error ignored = { 0 };
	struct origin *origin = NULL;
	struct symbol_table table;

	if (!symbol_table_open(&table, object, SHT_SYMTAB, &ignored))
		return;
	for (size_t i = 0; i < table.count; i++) {
		const struct symbol symbol = symbol_table_get(&table, i);

		if (!symbol.section || !(symbol.section->flags & SHF_EXECINSTR))
			continue;

		const uint64_t hash = text_hash(symbol.name);
		for (size_t slot = hash & matcher->mask; matcher->slots[slot].symbol;
		     slot = (slot + 1) & matcher->mask) {
			const struct wanted *wanted = &matcher->slots[slot];

			if (wanted->hash != hash || !wanted->offence ||
			    !fits(matcher, wanted->symbol, &symbol))
				continue;
			if (!origin) {
				origin = origins_add(matcher->origins, matcher->path, member);
				origin_examine(origin, matcher->by_place, object);
			}
			claim(matcher, wanted->offence, origin);
		}
	}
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
	for (size_t i = 0; i < matcher.contested.count; i++)
		matcher.contested.items[i]->origin = NULL;
	free(matcher.contested.items);
	free(matcher.slots);
}
