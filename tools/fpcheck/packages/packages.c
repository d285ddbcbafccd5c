#include "packages/packages.h"

#include <stdlib.h>

#include "base/path.h"
#include "base/sorted.h"
#include "base/text.h"
#include "packages/databases.h"

struct listing *packages_open(struct tree *root, const struct strlist *wanted)
{
	struct listing *listing = memory_new(1, sizeof(*listing));

	listing->root = root;
	listing->wanted = wanted;
	databases_read(listing);
	listing->wanted = NULL;
	SORT_BY_ADDRESS(&listing->files);
	return listing;
}

void packages_free(struct listing *listing)
{
	if (listing)
		listing_clear(listing);
	free(listing);
}

/* As /lib/libc.so.6 is /usr/lib/libc.so.6 in most roots. */
static void resolve(struct listing *listing, struct listed_file *file)
{
	AUTO_FREE char *directory = path_directory(file->path);
	const struct node *node = tree_find(listing->root, NULL, directory);

	file->is_resolved = true;
	if (!node)
		return;

	AUTO_FREE char *real_directory = node_path(node);
	AUTO_FREE char *path = path_join(real_directory, path_base(file->path));
	file->next = map_get(&listing->by_path, path);
	map_set(&listing->by_path, path, file);
}

/* A system lists a million files, and only those of a name that is asked for need a look. */
const struct listed_file *packages_find(struct listing *listing, const char *path)
{
	const uint64_t name_hash = text_hash(path_base(path));

	for (size_t i = COUNT_BELOW(&listing->files, name_hash);
	     i < listing->files.count && listing->files.items[i].name_hash == name_hash &&
	     !listing->files.items[i].is_resolved;
	     i++)
		resolve(listing, &listing->files.items[i]);
	return map_get(&listing->by_path, path);
}
