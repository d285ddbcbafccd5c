/*
 * The static libraries of elfutils 0.192, as in Debian 13, call these functions but do not hold
 * them. Each tree's root is its first member. The lock after it is for threads that share one
 * handle, which ours do not.
 */
#include <search.h>
#include <stddef.h>

typedef int (*comparison)(const void *, const void *);

void *eu_tsearch(const void *key, void **root, comparison compare);
void *eu_tfind(const void *key, void **root, comparison compare);
void *eu_tdelete(const void *key, void **root, comparison compare);
void eu_search_tree_init(void **root);
void eu_search_tree_fini(void **root, void (*free_item)(void *));

void *eu_tsearch(const void *key, void **root, comparison compare)
{
	return tsearch(key, root, compare);
}

void *eu_tfind(const void *key, void **root, comparison compare)
{
	return tfind(key, root, compare);
}

void *eu_tdelete(const void *key, void **root, comparison compare)
{
	return tdelete(key, root, compare);
}

void eu_search_tree_init(void **root)
{
	*root = NULL;
}

void eu_search_tree_fini(void **root, void (*free_item)(void *))
{
	tdestroy(*root, free_item);
	*root = NULL;
}
