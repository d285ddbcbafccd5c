#include "report/demangle.h"

#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "process/process.h"

/* Any other character could break the one-name-a-line exchange. */
static bool is_mangled(const char *name)
{
	static const char alphabet[] =
		"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_.$@";

	return (text_starts_with(name, "_Z") || text_starts_with(name, "_R")) &&
	       name[strspn(name, alphabet)] == '\0';
}

static void filter(const struct strlist *mangled, struct strlist *readable)
{
	AUTO(strlist_clear) struct strlist argv = { 0 };
	AUTO(error_clear) struct error ignored = { 0 };
	AUTO_FREE char *lines = strlist_join(mangled, "\n");
	AUTO_FREE char *request = text_format("%s\n", lines);
	AUTO_CLOSE const int input = file_in_memory(request, strlen(request));

	strlist_add(&argv, "c++filt");

	AUTO_FREE char *answer =
		process_capture(&argv, (struct capture){ .input = input }, &ignored);
	if (answer)
		strlist_split(readable, answer, "\n");
}

void demangle_names(struct strlist *names)
{
	AUTO(strlist_clear) struct strlist mangled = { 0 };
	AUTO(strlist_clear) struct strlist readable = { 0 };

	for (size_t i = 0; i < names->count; i++) {
		if (is_mangled(names->items[i]))
			strlist_add(&mangled, names->items[i]);
	}
	if (mangled.count == 0)
		return;
	filter(&mangled, &readable);
	if (!readable.items || readable.count != mangled.count + 1)
		return;
	for (size_t i = 0, next = 0; i < names->count && next < mangled.count; i++) {
		if (is_mangled(names->items[i]))
			text_replace(&names->items[i], text_copy(readable.items[next++]));
	}
}
