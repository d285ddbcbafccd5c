#include "summary/blame.h"

#include <stdlib.h>

static int most_first(size_t left, size_t right)
{
	return (left < right) - (left > right);
}

static int compare_sites(const void *a, const void *b)
{
	return most_first(((const struct blamed_site *)a)->samples,
			  ((const struct blamed_site *)b)->samples);
}

static int compare_groups(const void *a, const void *b)
{
	return most_first(((const struct blame_group *)a)->samples,
			  ((const struct blame_group *)b)->samples);
}

static void add(struct blame *blame, struct blame_group key, struct blamed_site blamed)
{
	size_t index = 0;

	if (blamed.samples == 0)
		return;
	while (index < blame->groups.count && (blame->groups.items[index].module != key.module ||
					       blame->groups.items[index].cause != key.cause))
		index++;
	if (index == blame->groups.count)
		ARRAY_PUSH(&blame->groups, key);
	blame->groups.items[index].samples += blamed.samples;
	ARRAY_PUSH(&blame->groups.items[index].sites, blamed);
}

static struct blame sorted(struct blame blame)
{
	for (size_t i = 0; i < blame.groups.count; i++)
		qsort(blame.groups.items[i].sites.items, blame.groups.items[i].sites.count,
		      sizeof(struct blamed_site), compare_sites);
	if (blame.groups.count)
		qsort(blame.groups.items, blame.groups.count, sizeof(struct blame_group),
		      compare_groups);
	return blame;
}

struct blame blame_breaks_by_module(const struct profile *profile)
{
	struct blame blame = { 0 };

	for (size_t i = 0; i < profile_modules(profile)->sites.count; i++) {
		const struct site *site = profile_modules(profile)->sites.items[i];

		add(&blame, (struct blame_group){ .module = site->module },
		    (struct blamed_site){ site, site->breaks });
	}
	return sorted(blame);
}

struct blame blame_skips_by_cause(const struct profile *profile)
{
	struct blame blame = { 0 };

	for (size_t i = 0; i < profile_modules(profile)->sites.count; i++) {
		const struct site *site = profile_modules(profile)->sites.items[i];

		for (enum skip_cause cause = 0; cause < SKIP_CAUSE_COUNT; cause++)
			add(&blame, (struct blame_group){ .cause = cause },
			    (struct blamed_site){ site, site->skips[cause] });
	}
	return sorted(blame);
}

void blame_clear(struct blame *blame)
{
	for (size_t i = 0; i < blame->groups.count; i++)
		free(blame->groups.items[i].sites.items);
	free(blame->groups.items);
}
