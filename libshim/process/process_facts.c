#include "process/process_facts.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"

/* The fields of /proc/PID/stat, counted from the end of the name in parentheses. */
enum {
	FIELD_STATE = 1,
	FIELD_PARENT = 2,
	FIELD_GROUP = 3,
	FIELD_START_TIME = 20,
};

static char *read_entry(pid_t pid, const char *name, size_t *size)
{
	AUTO_FREE char *path = text_format("/proc/%d/%s", (int)pid, name);

	return file_read_path(path, size);
}

bool process_facts_read(pid_t pid, struct process_facts *facts)
{
	AUTO(strlist_clear) struct strlist fields = { 0 };
	size_t size;
	AUTO_FREE char *line = read_entry(pid, "stat", &size);
	const char *after_name = line ? strrchr(line, ')') : NULL;

	if (after_name)
		strlist_split(&fields, after_name, " ");
	if (fields.count <= FIELD_START_TIME)
		return false;
	*facts = (struct process_facts){
		.parent = (pid_t)strtol(fields.items[FIELD_PARENT], NULL, 10),
		.group = (pid_t)strtol(fields.items[FIELD_GROUP], NULL, 10),
		.start_time = strtoull(fields.items[FIELD_START_TIME], NULL, 10),
		.has_ended = text_is_any(fields.items[FIELD_STATE], TEXTS("Z", "X")),
	};
	return true;
}

void process_facts_command(pid_t pid, size_t most, struct strlist *words)
{
	size_t size = 0;
	AUTO_FREE char *line = read_entry(pid, "cmdline", &size);

	for (size_t at = 0; line && at < size && most-- > 0; at += strlen(line + at) + 1)
		strlist_add(words, line + at);
}
