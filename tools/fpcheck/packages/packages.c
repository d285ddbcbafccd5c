#include "packages/packages.h"

#include <stdlib.h>

#include "packages/databases.h"

struct listing *packages_open(struct tree *root, const struct strlist *wanted)
{
	struct listing *listing = memory_new(1, sizeof(*listing));

	listing->root = root;
	listing->wanted = wanted;
	databases_read(listing);
	listing->wanted = NULL;
	return listing;
}

void packages_free(struct listing *listing)
{
	if (listing)
		listing_clear(listing);
	free(listing);
}

const struct listed_file *packages_find(const struct listing *listing, const char *path)
{
	return map_get(&listing->by_path, path);
}
