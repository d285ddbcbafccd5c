#include "scan/build_log.h"

#include "base/text.h"
#include "output/log_reader.h"
#include "output/messages.h"

struct links {
	json_t *latest;
	size_t log_number;
};

/* The same code may be linked under two names, and one name again after its exemption is gone. */
static bool note_link(void *context, const json_t *line, struct error *error)
{
	const struct links *links = context;
	const char *code = log_text(line, "code");
	const char *output = log_text(line, "output");

	(void)error;
	if (!text_equal(log_text(line, "event"), "link") || !code ||
	    json_is_true(json_object_get(line, "probe")))
		return true;

	AUTO_FREE char *key = text_format("%s %s", code, output ? output : "");
	json_object_set_new(links->latest, key,
			    json_is_true(json_object_get(line, "accepted"))
				    ? json_pack("{s:s, s:I}", "code", code, "log",
						(json_int_t)links->log_number)
				    : json_null());
	return true;
}

static bool read_logs(struct links *links, const char *file_or_directory)
{
	AUTO(strlist_clear) struct strlist paths = { 0 };

	log_add_paths(&paths, file_or_directory);
	for (size_t i = 0; i < paths.count; i++) {
		if (log_read(paths.items[i], true, note_link, links) == LOG_UNREADABLE)
			return false;
	}
	return true;
}

bool build_log_load(struct map *accepted, const struct strlist *logs)
{
	json_auto_t *latest = json_object();
	const char *key;
	json_t *link;

	for (size_t i = 0; i < logs->count; i++) {
		if (!read_logs(&(struct links){ latest, i }, logs->items[i]))
			return false;
	}
	if (logs->count && json_object_size(latest) == 0)
		warn_of("the build log names the code of no link, so it accepts nothing; "
			"is it empty, or from an older fpcc?");
	json_object_foreach(latest, key, link)
	{
		if (json_is_object(link))
			map_set(accepted, log_text(link, "code"),
				logs->items[log_count(link, "log")]);
	}
	return true;
}
