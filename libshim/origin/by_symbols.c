#include "origin/by_symbols.h"

#include <stdlib.h>

#include "origin/maker.h"

/* The output's functions that share a name and a size, and so are copies of one another. */
struct copies {
	uint64_t key; /* 0 in an empty slot */
	uint32_t count;
	uint32_t attributed;
	struct claims *claims; /* NULL unless one of them has a finding */
};

/* The objects that define such a function: first those that were surely linked, each in order. */
struct claims {
	ARRAY_OF(const struct origin *) linked, possible;
	const struct guess *guess;
};

struct matcher {
	struct origin_search *search;
	bool ignores_sizes; /* RISC-V's linkers shorten code */
	struct copies *slots;
	size_t mask;
	struct input_file file;
	ARRAY_OF(struct claims *) defined; /* by the object at hand */
};

/* Its slot, or else the empty one where it belongs. Keys that collide only widen a guess. */
static struct copies *find_copies(const struct matcher *matcher, const struct symbol *symbol,
				  uint64_t *key)
{
	*key = bytes_hash(bytes_of_text(symbol->name),
			  matcher->ignores_sizes ? 0 : symbol->size << 32) |
	       UINT64_C(1) << 63;

	size_t at = *key & matcher->mask;
	while (matcher->slots[at].key != 0 && matcher->slots[at].key != *key)
		at = (at + 1) & matcher->mask;
	return &matcher->slots[at];
}

static struct copies *copies_of(const struct matcher *matcher, size_t symbol)
{
	uint64_t key;
	struct copies *copies =
		find_copies(matcher, &matcher->search->file->aliases.symbols.items[symbol], &key);

	copies->key = key;
	return copies;
}

static void index_output(struct matcher *matcher)
{
	const struct verified_file *file = matcher->search->file;
	size_t size = 2;

	while (size <= file->aliases.symbols.count * 5 / 4)
		size *= 2;
	matcher->slots = memory_new(size, sizeof(*matcher->slots));
	matcher->mask = size - 1;
	for (size_t i = 0; i < file->aliases.symbols.count; i++)
		copies_of(matcher, i)->count++;
	for (size_t i = 0; i < file->verification.findings.count; i++) {
		for (size_t j = 0; j < file->names[i].count; j++) {
			struct copies *copies = copies_of(matcher, file->names[i].first + j);

			if (!copies->claims)
				copies->claims = memory_new(1, sizeof(*copies->claims));
		}
	}
}

static bool match_object(void *context, const char *member, struct bytes bytes)
{
	struct matcher *matcher = context;
	AUTO(object_close) struct object object = { 0 };
	bool is_linked = !member;
	struct symbol symbol;
	uint64_t key;

	matcher->defined.count = 0;
	if (!object_open(&object, bytes))
		return true;
	for (size_t next = 0; object_next_function(&object, &next, &symbol);) {
		const struct copies *copies = find_copies(matcher, &symbol, &key);

		is_linked |= copies->count != 0 && symbol.binding == STB_GLOBAL;
		if (copies->claims)
			ARRAY_PUSH(&matcher->defined, copies->claims);
	}
	if (matcher->defined.count == 0)
		return true;

	const struct origin *origin = origins_take(&matcher->search->origins,
						   maker_examine(&matcher->file, member, &object));
	for (size_t i = 0; i < matcher->defined.count; i++) {
		struct claims *claims = matcher->defined.items[i];

		ARRAY_PUSH(is_linked ? &claims->linked : &claims->possible, origin);
	}
	return true;
}

static const struct origin *claim_at(const struct claims *claims, size_t index)
{
	return index < claims->linked.count ? claims->linked.items[index]
					    : claims->possible.items[index - claims->linked.count];
}

/* Copies lie in the order of the link, and of weak ones the linker keeps the first. */
static bool attribute(struct matcher *matcher, size_t symbol, struct attribution *attribution)
{
	struct copies *copies = copies_of(matcher, symbol);
	struct claims *claims = copies->claims;
	const size_t count = claims->linked.count + claims->possible.count;

	if (count == 0 || count < copies->count)
		return false;
	if (count > 1 && !claims->guess) {
		struct guess *guess = origins_add_guess(&matcher->search->origins);

		for (size_t i = 0; i < count; i++)
			ARRAY_PUSH(&guess->candidates, claim_at(claims, i));
		claims->guess = guess;
	}
	attribution->origin = claim_at(claims, copies->attributed);
	copies->attributed = copies->attributed + 1 < count ? copies->attributed + 1 : 0;
	attribution->guess = claims->guess;
	return true;
}

static void attribute_finding(struct matcher *matcher, size_t index)
{
	const struct verified_file *file = matcher->search->file;
	const struct symbol *symbols = file->aliases.symbols.items;
	const struct alias_range range = file->names[index];
	bool has_size = false;

	for (size_t i = range.first; i < range.first + range.count; i++)
		has_size |= symbols[i].size != 0;
	/* An empty function shares its address with the next, which may be another object's. */
	for (size_t i = range.first; i < range.first + range.count; i++) {
		if ((symbols[i].size != 0 || !has_size) &&
		    attribute(matcher, i, &matcher->search->origins.of[index]))
			return;
	}
}

void by_symbols_find(struct origin_search *search)
{
	struct matcher matcher = { .search = search,
				   .ignores_sizes = search->file->image.arch == ARCH_RISCV64 };

	index_output(&matcher);
	for (size_t i = 0; i < search->inputs.files.count; i++) {
		input_file_open(&matcher.file, &search->inputs.places,
				search->inputs.files.items[i]);
		object_walk(matcher.file.path, match_object, &matcher);
		input_file_close(&matcher.file);
	}
	for (size_t i = 0; i < search->file->verification.findings.count; i++)
		attribute_finding(&matcher, i);
	for (size_t i = 0; i <= matcher.mask; i++) {
		if (matcher.slots[i].claims) {
			free(matcher.slots[i].claims->linked.items);
			free(matcher.slots[i].claims->possible.items);
			free(matcher.slots[i].claims);
		}
	}
	free(matcher.slots);
	free(matcher.defined.items);
}
