#include "report/table_advice.h"

#include "base/text.h"
#include "discover/discover.h"
#include "unwind/proof/prover.h"

static bool is_assembly(const struct ruling *ruling)
{
	return ruling->class == CLASS_ASSEMBLY && !(ruling->origin && ruling->origin->compiler);
}

static enum standing standing_of(struct prover *prover, const struct table *table, size_t index)
{
	struct conclusion conclusion;

	if (index == table_count(table))
		return STANDING_MISSING;
	return prover_prove(prover, index, &conclusion, NULL, NULL) ? conclusion.standing
								    : STANDING_WRONG;
}

static char *describe(const size_t *counts, size_t total)
{
	static const char *const words[STANDING_COUNT] = { [STANDING_PROVED] = "right",
							   [STANDING_WRONG] = "wrong",
							   [STANDING_MISSING] = "missing",
							   [STANDING_UNDECIDED] = "undecided" };
	AUTO_FREE char *list = text_copy("");

	if (counts[STANDING_PROVED] == total)
		return text_copy("the assembly's unwind tables are right, so profilers that read "
				 "them get through");
	for (enum standing standing = 0; standing < STANDING_COUNT; standing++) {
		if (counts[standing] == total)
			text_replace(&list, text_copy(words[standing]));
		else if (counts[standing] != 0)
			text_replace(&list, text_format("%s%s%s for %zu", list, list[0] ? ", " : "",
							words[standing], counts[standing]));
	}
	return text_format("the assembly's unwind tables are %s; fpcheck unwind says %s", list,
			   counts[STANDING_WRONG] + counts[STANDING_MISSING] ? "what profilers need"
									     : "why");
}

void table_advice_add(struct strlist *notes, const struct ruling_list *rulings,
		      const struct image *image)
{
	AUTO(error_clear) struct error ignored = { 0 };
	AUTO(program_clear) struct program program = { 0 };
	const struct table table = { .program = &program };
	size_t counts[STANDING_COUNT] = { 0 };
	size_t total = 0;

	for (size_t i = 0; i < rulings->count; i++)
		total += is_assembly(rulings->items[i]);
	if (total == 0 || !program_load(&program, image, &ignored))
		return;

	AUTO(prover_free) struct prover *prover = prover_new(&table);
	size_t last_entry = SIZE_MAX;
	enum standing standing = STANDING_MISSING;
	for (size_t i = 0; i < rulings->count; i++) {
		const size_t entry = table_find(&table, rulings->items[i]->finding->at);

		if (!is_assembly(rulings->items[i]))
			continue;
		/* Many functions may share one entry. */
		if (entry != last_entry)
			standing = standing_of(prover, &table, entry);
		last_entry = entry;
		counts[standing]++;
	}
	strlist_take(notes, describe(counts, total));
}
