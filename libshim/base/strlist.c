#include "base/strlist.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"

void strlist_add(struct strlist *list, const char *text)
{
	strlist_take(list, text_copy(text));
}

void strlist_take(struct strlist *list, char *text)
{
	ARRAY_RESERVE(list, list->count + 2);
	list->items[list->count++] = text;
	list->items[list->count] = NULL;
}

bool strlist_contains(const struct strlist *list, const char *text)
{
	for (size_t i = 0; i < list->count; i++) {
		if (text_equal(list->items[i], text))
			return true;
	}
	return false;
}

void strlist_clear(struct strlist *list)
{
	for (size_t i = 0; i < list->count; i++)
		free(list->items[i]);
	free(list->items);
	*list = (struct strlist){ 0 };
}
