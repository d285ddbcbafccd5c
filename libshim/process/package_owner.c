#include "process/package_owner.h"

#include "base/text.h"
#include "process/process.h"

static const struct manager {
	const char *const *command; /* which the path follows */
	const char *before_name;    /* in the answer */
} managers[] = {
	{ TEXTS("dpkg-query", "--search", "--"), "" },
	{ TEXTS("rpm", "--query", "--queryformat=%{NAME}", "--file", "--"), "" },
	{ TEXTS("pacman", "--query", "--quiet", "--owns", "--"), "" },
	{ TEXTS("apk", "info", "--who-owns"), " is owned by " },
};

char *package_owner(const char *path)
{
	for (size_t i = 0; i < ARRAY_SIZE(managers); i++) {
		AUTO(strlist_clear) struct strlist argv = { 0 };
		AUTO(error_clear) struct error ignored = { 0 };

		for (const char *const *word = managers[i].command; *word; word++)
			strlist_add(&argv, *word);
		strlist_add(&argv, path);

		AUTO_FREE char *answer = process_capture(&argv, (struct capture){ 0 }, &ignored);
		const char *name = answer ? strstr(answer, managers[i].before_name) : NULL;
		if (name) {
			name += strlen(managers[i].before_name);
			return text_copy_bytes(name, strcspn(name, ":,\n"));
		}
	}
	return NULL;
}
