#include "argv/rewrite.h"

void rewrite_add(struct rewrite *rewrite, const char *word)
{
	strlist_add(&rewrite->words, word);
	strlist_add(&rewrite->added, word);
}

bool rewrite_changed(const struct rewrite *rewrite)
{
	return rewrite->added.count || rewrite->removed.count;
}

void rewrite_clear(struct rewrite *rewrite)
{
	strlist_clear(&rewrite->words);
	strlist_clear(&rewrite->added);
	strlist_clear(&rewrite->removed);
}
