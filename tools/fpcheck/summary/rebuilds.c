#include "summary/rebuilds.h"

#include <stdlib.h>

#include "base/text.h"
#include "packages/packages.h"

/* For each module. */
struct culprit {
	bool is_blamed;
	char *package;
	struct rank *rank; /* NULL if it is no file that could be rebuilt */
};

static void find_packages(const struct modules *modules, const struct root *root,
			  struct culprit *culprits)
{
	AUTO(strlist_clear) struct strlist names = { 0 };
	AUTO_FREE const struct node **nodes = memory_new(modules->all.count, sizeof(*nodes));
	struct tree *tree = tree_new(root->path);

	for (size_t i = 0; i < modules->all.count; i++) {
		if (culprits[i].is_blamed && modules->all.items[i]->root == root)
			nodes[i] = tree_find(tree, NULL, modules->all.items[i]->path);
		if (nodes[i])
			strlist_add(&names, nodes[i]->name);
	}

	struct listing *listing = names.count ? packages_open(tree, &names) : NULL;
	for (size_t i = 0; i < modules->all.count; i++) {
		AUTO_FREE char *path = nodes[i] ? node_path(nodes[i]) : NULL;
		const struct listed_file *file = path ? packages_find(listing, path) : NULL;

		if (file)
			culprits[i].package = text_copy(file->package);
	}
	packages_free(listing);
	tree_free(tree);
}

/* Takes the package's name. */
static struct rank *rank_for(struct rebuilds *rebuilds, const struct module *module, char *package)
{
	struct rank *rank = NULL;

	for (size_t i = 0; package && !rank && i < rebuilds->ranks.count; i++) {
		struct rank *other = rebuilds->ranks.items[i];

		if (other->package && other->root == module->root &&
		    text_equal(other->package, package))
			rank = other;
	}
	if (!rank)
		ARRAY_PUSH(&rebuilds->ranks, rank = memory_new(1, sizeof(*rank)));
	text_replace(&rank->package, package);
	rank->root = module->root;
	ARRAY_PUSH(&rank->modules, module);
	return rank;
}

static void count_breaks(const struct breakage *breakage, const struct culprit *culprits)
{
	for (size_t i = 0; i < breakage->count; i++) {
		struct rank *rank = culprits[breakage->modules[i]->number].rank;
		size_t first = 0;

		while (culprits[breakage->modules[first]->number].rank != rank)
			first++;
		if (rank && first == i)
			rank->breaks += breakage->samples;
	}
}

/* A stack becomes whole with the last of its culprits. */
static void count_gain(const struct breakage *breakage, const struct culprit *culprits)
{
	struct rank *last = NULL;

	for (size_t i = 0; i < breakage->count; i++) {
		struct rank *rank = culprits[breakage->modules[i]->number].rank;

		if (!rank)
			return;
		last = last && last->place > rank->place ? last : rank;
	}
	if (last)
		last->brings += breakage->samples;
}

static int compare_ranks(const void *a, const void *b)
{
	const struct rank *left = *(struct rank *const *)a;
	const struct rank *right = *(struct rank *const *)b;

	if (left->breaks != right->breaks)
		return left->breaks < right->breaks ? 1 : -1;
	return strcmp(left->modules.items[0]->path, right->modules.items[0]->path);
}

struct rebuilds rebuilds_rank(const struct profile *profile)
{
	const struct modules *modules = profile_modules(profile);
	AUTO_FREE struct culprit *culprits = memory_new(modules->all.count, sizeof(*culprits));
	struct rebuilds rebuilds = { 0 };

	for (size_t i = 0; i < profile->breakages.count; i++) {
		const struct breakage *breakage = profile->breakages.items[i];

		for (size_t j = 0; j < breakage->count; j++)
			culprits[breakage->modules[j]->number].is_blamed =
				breakage->modules[j]->kind == MODULE_FILE &&
				!breakage->modules[j]->trouble.message;
	}
	for (size_t i = 0; i < modules->roots.count; i++)
		find_packages(modules, modules->roots.items[i], culprits);
	for (size_t i = 0; i < modules->all.count; i++) {
		if (culprits[i].is_blamed)
			culprits[i].rank =
				rank_for(&rebuilds, modules->all.items[i], culprits[i].package);
	}
	for (size_t i = 0; i < profile->breakages.count; i++)
		count_breaks(profile->breakages.items[i], culprits);
	if (rebuilds.ranks.count)
		qsort(rebuilds.ranks.items, rebuilds.ranks.count, sizeof(*rebuilds.ranks.items),
		      compare_ranks);
	for (size_t i = 0; i < rebuilds.ranks.count; i++)
		rebuilds.ranks.items[i]->place = i;
	for (size_t i = 0; i < profile->breakages.count; i++)
		count_gain(profile->breakages.items[i], culprits);
	return rebuilds;
}

void rebuilds_clear(struct rebuilds *rebuilds)
{
	for (size_t i = 0; i < rebuilds->ranks.count; i++) {
		free(rebuilds->ranks.items[i]->package);
		free(rebuilds->ranks.items[i]->modules.items);
		free(rebuilds->ranks.items[i]);
	}
	free(rebuilds->ranks.items);
}
