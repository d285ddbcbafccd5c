#include "sampled/jit.h"

#include <stdlib.h>

#include "base/sorted.h"
#include "base/text.h"
#include "map.h"

/* An Erlang process has a stack of its own, which starts with a return to this. */
static const char *const *const entry_names = TEXTS("$erts_beamasm:normal_exit*");

void jit_add_site(struct jit *jit, uint64_t address, struct site *site)
{
	ARRAY_PUSH(&jit->queries, (struct perf_map_query){ .address = address, .context = site });
}

void jit_name_sites(struct jit *jit)
{
	if (jit->queries.count == 0)
		return;

	/* By name, since a function may be compiled more than once. */
	AUTO(map_clear) struct map functions = { 0 };
	AUTO_FREE char *text = perf_map_read(&jit->map, &jit->trouble);

	SORT_BY_ADDRESS(&jit->queries);
	if (text)
		perf_map_answer(text, jit->queries.items, jit->queries.count);
	for (size_t i = 0; i < jit->queries.count; i++) {
		const struct perf_map_query *query = &jit->queries.items[i];
		const char *key = query->name ? query->name : "";
		struct site *site = query->context;
		struct site *first = map_get(&functions, key);

		if (first) {
			site->merged_into = first;
			continue;
		}
		map_set(&functions, key, site);
		site->name = query->name ? text_copy(query->name) : NULL;
		site->address = query->start;
		site->is_function = query->name != NULL;
		site->is_entry = text_matches_any(key, entry_names);
	}
}

void jit_clear(struct jit *jit)
{
	perf_map_close(&jit->map);
	free(jit->queries.items);
	error_clear(&jit->trouble);
}
