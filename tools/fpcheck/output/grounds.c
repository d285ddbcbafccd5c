#include "output/grounds.h"

#include <stdlib.h>

#include "base/text.h"
#include "output/messages.h"

static const struct {
	const char *key;
	const char *noun;
} kinds[] = {
	[GROUND_EXEMPTION] = { "exemption", "exemption" },
	[GROUND_BUILD_LOG] = { "build-log", "build log" },
	[GROUND_BASELINE] = { "baseline", "baseline" },
};

void grounds_add(struct grounds *grounds, enum ground_kind kind, const char *name)
{
	ARRAY_PUSH(&grounds->list, (struct ground){ .kind = kind, .name = name });
}

/* There is only one baseline, which needs no name. */
static void add_use(struct grounds *grounds, struct ground use)
{
	size_t i = 0;

	if (use.functions + use.problems == 0)
		return;
	while (i < grounds->list.count && (grounds->list.items[i].kind != use.kind ||
					   (use.name && grounds->list.items[i].name != use.name)))
		i++;
	if (i == grounds->list.count)
		grounds_add(grounds, use.kind, use.name);
	grounds->list.items[i].functions += use.functions;
	grounds->list.items[i].problems += use.problems;
	grounds->list.items[i].files++;
}

void grounds_count(struct grounds *grounds, const struct checked_file *file)
{
	size_t problems = 0;

	for (size_t i = 0; i < file->exempted.count; i++) {
		const struct exempted use = file->exempted.items[i];

		add_use(grounds, (struct ground){ GROUND_EXEMPTION, use.name, use.functions,
						  use.problems, 0 });
	}
	add_use(grounds,
		(struct ground){ GROUND_BUILD_LOG, file->build_log, file->accepted_by_link, 0, 0 });
	for (size_t i = 0; i < file->problems.count; i++)
		problems += file->problems.items[i].is_accepted;
	add_use(grounds, (struct ground){ GROUND_BASELINE, NULL, file->baseline_count - problems,
					  problems, 0 });
}

/* NULL for another kind. */
static const struct exemption *exemption_of(const struct grounds *grounds, struct ground ground)
{
	const struct exemptions *exemptions = &grounds->config->exemptions;

	for (size_t i = 0; i < exemptions->count; i++) {
		if (exemptions->items[i].name == ground.name)
			return &exemptions->items[i];
	}
	return NULL;
}

/* So that a report does not depend on where the project was checked out. */
static const char *file_of(const struct grounds *grounds, const struct exemption *exemption)
{
	const char *rest = text_after(exemption->file, grounds->config->directory);

	return rest && rest[0] == '/' ? rest + 1 : exemption->file;
}

void grounds_describe(const struct grounds *grounds, struct strlist *lines)
{
	for (size_t i = 0; i < grounds->list.count; i++) {
		const struct ground ground = grounds->list.items[i];
		const struct exemption *exemption = exemption_of(grounds, ground);
		AUTO_FREE char *problems =
			text_format(" and %zu problem%s", ground.problems, plural(ground.problems));
		AUTO_FREE char *line =
			text_format("Accepted by the %s %s: %zu function%s%s in %zu file%s",
				    kinds[ground.kind].noun, ground.name, ground.functions,
				    plural(ground.functions), ground.problems ? problems : "",
				    ground.files, plural(ground.files));

		strlist_take(lines, exemption ? text_format("%s; reason (%s:%u): %s", line,
							    file_of(grounds, exemption),
							    exemption->line, exemption->reason)
					      : text_copy(line));
	}
}

void grounds_put(const struct grounds *grounds, struct json_writer *json)
{
	json_new_line(json);
	json_begin_array(json, "accepted_by");
	for (size_t i = 0; i < grounds->list.count; i++) {
		const struct ground ground = grounds->list.items[i];
		const struct exemption *exemption = exemption_of(grounds, ground);

		json_new_line(json);
		json_begin_object(json, NULL);
		json_put_text(json, "kind", kinds[ground.kind].key);
		json_put_text(json, "file", exemption ? file_of(grounds, exemption) : ground.name);
		if (exemption) {
			json_put_count(json, "line", exemption->line);
			json_put_text(json, "name", exemption->name);
			json_put_text(json, "reason", exemption->reason);
		}
		json_put_count(json, "functions", ground.functions);
		json_put_count(json, "problems", ground.problems);
		json_put_count(json, "files", ground.files);
		json_end_object(json);
	}
	json_end_array(json);
}

void grounds_clear(struct grounds *grounds)
{
	free(grounds->list.items);
}
