#include "map.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

struct pair {
	const char *name;
	void *value;
	char storage[];
};

static int compare_pairs(const void *a, const void *b)
{
	return strcmp(((const struct pair *)a)->name, ((const struct pair *)b)->name);
}

void *map_get(const struct map *map, const char *name)
{
	struct pair *const *found =
		tfind(&(struct pair){ .name = name }, &map->root, compare_pairs);

	return found ? (*found)->value : NULL;
}

void map_set(struct map *map, const char *name, void *value)
{
	struct pair *pair = memory_new(1, sizeof(*pair) + strlen(name) + 1);

	stpcpy(pair->storage, name);
	pair->name = pair->storage;

	struct pair **stored = tsearch(pair, &map->root, compare_pairs);
	if (!stored)
		abort();
	(*stored)->value = value;
	if (*stored != pair)
		free(pair);
}

void map_clear(struct map *map)
{
	tdestroy(map->root, free);
	map->root = NULL;
}
