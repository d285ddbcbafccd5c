#include "summary/summary.h"

#include "report/json_writer.h"
#include "summary/blame.h"
#include "summary/notes.h"

enum {
	SCHEMA = 1
};

static const char *const cause_names[SKIP_CAUSE_COUNT] = {
	[SKIP_LEAF] = "leaf",
	[SKIP_PROLOGUE] = "prologue-or-epilogue",
	[SKIP_PLT] = "plt",
	[SKIP_FRAMELESS] = "frameless",
};

static void write_function(struct json_writer *json, const struct summary *summary,
			   struct blamed_site blamed, bool names_file)
{
	const struct source_line line =
		summary->shows_lines ? module_source_line(blamed.site, blamed.site->address)
				     : (struct source_line){ 0 };

	json_new_line(json);
	json_begin_object(json, NULL);
	json_put_text(json, "name", blamed.site->name);
	if (names_file)
		json_put_text(json, "path", blamed.site->module->path);
	if (blamed.site->is_function)
		json_put_address(json, "address", blamed.site->address);
	if (line.file) {
		json_put_text(json, "file", line.file);
		json_put_integer(json, "line", line.line);
	}
	json_put_count(json, "samples", blamed.samples);
	json_end_object(json);
}

/* Clears `blame`. */
static void write_blame(struct json_writer *json, const struct summary *summary, const char *key,
			struct blame blame)
{
	json_begin_array(json, key);
	for (size_t i = 0; i < blame.groups.count; i++) {
		const struct blame_group *group = &blame.groups.items[i];

		json_new_line(json);
		json_begin_object(json, NULL);
		if (group->module)
			json_put_text(json, "path", group->module->path);
		else
			json_put_text(json, "cause", cause_names[group->cause]);
		json_put_count(json, "samples", group->samples);
		json_begin_array(json, "functions");
		for (size_t j = 0; j < group->sites.count; j++)
			write_function(json, summary, group->sites.items[j], !group->module);
		json_end_array(json);
		json_end_object(json);
	}
	json_end_array(json);
	blame_clear(&blame);
}

static void write_unread(struct json_writer *json, const struct modules *modules)
{
	json_begin_array(json, "unread");
	for (size_t i = 0; i < modules->all.count; i++) {
		const struct module *module = modules->all.items[i];

		if (!module->unread_samples)
			continue;
		json_new_line(json);
		json_begin_object(json, NULL);
		json_put_text(json, "path", module->path);
		json_put_text(json, "build_id", module->build_id);
		json_put_text(json, "cause", module->trouble.message);
		json_put_count(json, "samples", module->unread_samples);
		json_end_object(json);
	}
	json_end_array(json);
}

static void write_rebuilds(struct json_writer *json, const struct rebuilds *rebuilds)
{
	json_begin_array(json, "rebuild");
	for (size_t i = 0; i < rebuilds->ranks.count; i++) {
		const struct rank *rank = rebuilds->ranks.items[i];

		json_new_line(json);
		json_begin_object(json, NULL);
		json_put_text(json, "package", rank->package);
		json_begin_array(json, "paths");
		for (size_t j = 0; j < rank->modules.count; j++)
			json_put_text(json, NULL, rank->modules.items[j]->path);
		json_end_array(json);
		if (rank->root && rank->root->pid)
			json_put_count(json, "root_of_pid", rank->root->pid);
		json_put_count(json, "breaks", rank->breaks);
		json_put_count(json, "brings", rank->brings);
		json_end_object(json);
	}
	json_end_array(json);
}

void summary_write_json(FILE *out, const struct summary *summary)
{
	const struct source *source = summary->source;
	const struct profile *profile = summary->profile;
	AUTO(notes_clear) struct notes notes = notes_find(profile);
	struct json_writer json = { .out = out };
	const struct {
		const char *key;
		uint64_t count;
	} counts[] = {
		{ "frequency", source->frequency },
		{ "samples", profile->samples },
		{ "complete", profile->complete },
		{ "truncated", profile->too_deep },
		{ "unmapped", profile->unmapped },
		{ "lost", profile->lost },
		{ "skipped", profile->skipped },
		{ "mended", profile->gaps[GAP_NONE] },
		{ "inferred", profile->inferred },
		{ "unmended", profile->skipped - profile->gaps[GAP_NONE] },
		{ "short", profile->gaps[GAP_SHORT_STACK] },
		{ "marked", profile->gaps[GAP_MARKED] },
		{ "unchecked", profile->unchecked },
		{ "in_kernel", profile->in_kernel },
	};

	json_begin_object(&json, NULL);
	json_put_count(&json, "schema", SCHEMA);
	json_put_text(&json, "event", source->event);
	for (size_t i = 0; i < ARRAY_SIZE(counts); i++)
		json_put_count(&json, counts[i].key, counts[i].count);
	json_put_flag(&json, "user_only", source->is_user_only);
	json_put_decimal(&json, "left_out_percent", source->left_out_share, 1);
	write_blame(&json, summary, "breaks", blame_breaks_by_module(profile));
	write_blame(&json, summary, "skips", blame_skips_by_cause(profile));
	write_unread(&json, profile_modules(profile));
	notes_write_json(&json, &notes);
	if (summary->rebuilds)
		write_rebuilds(&json, summary->rebuilds);
	json_end_object(&json);
}
