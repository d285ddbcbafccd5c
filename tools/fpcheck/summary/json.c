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
		summary->shows_lines ? module_source_line(blamed.site) : (struct source_line){ 0 };

	json_new_line(json);
	json_begin_object(json, NULL);
	json_put_text(json, "name", blamed.site->name);
	if (names_file)
		json_put_text(json, "path", module_path(blamed.site->module));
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
			json_put_text(json, "path", module_path(group->module));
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

void summary_write_json(FILE *out, const struct summary *summary)
{
	const struct session *session = summary->session;
	const struct profile *profile = &session->profile;
	AUTO(notes_clear) struct notes notes = notes_find(profile);
	struct json_writer json = { .out = out };
	const struct {
		const char *key;
		uint64_t count;
	} counts[] = {
		{ "frequency", session->sampler.frequency },
		{ "samples", profile->samples },
		{ "complete", profile->complete },
		{ "truncated", profile->too_deep },
		{ "unmapped", profile->unmapped },
		{ "lost", profile->lost },
		{ "skipped", profile->skipped },
		{ "mended", profile->skipped - profile->unmended },
		{ "unmended", profile->unmended },
		{ "short", profile->short_stacks },
		{ "unchecked", profile->unchecked },
		{ "in_kernel", profile->in_kernel },
	};

	json_begin_object(&json, NULL);
	json_put_count(&json, "schema", SCHEMA);
	json_put_text(&json, "event", sampler_event_name(&session->sampler));
	for (size_t i = 0; i < ARRAY_SIZE(counts); i++)
		json_put_count(&json, counts[i].key, counts[i].count);
	json_put_flag(&json, "user_only", session->sampler.leaves_out_kernel);
	json_put_decimal(&json, "left_out_percent", session_left_out_share(session), 1);
	write_blame(&json, summary, "breaks", blame_breaks_by_module(profile));
	write_blame(&json, summary, "skips", blame_skips_by_cause(profile));
	notes_write_json(&json, &notes);
	json_end_object(&json);
}
