/* Pointers by name. A balanced tree, so that no choice of names makes it slow. */
#pragma once

/* Empty when zeroed. It owns copies of the names, but not the values. */
struct map {
	void *root;
};

/* NULL if the name is absent. */
void *map_get(const struct map *map, const char *name);
void map_set(struct map *map, const char *name, void *value);
void map_clear(struct map *map);
