#include "report/findings.h"

void findings_put_counts(struct json_writer *json, const size_t *counts)
{
	json_begin_object(json, "counts");
	for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
		json_put_count(json, verdict_name(verdict), counts[verdict]);
	json_end_object(json);
}

static void put_function(struct json_writer *json, const struct image *image,
			 const struct finding *finding, bool in_baseline)
{
	const struct section *section = image_object_section_at(image, finding->address);
	const uint64_t base = section ? section->address : 0;

	json_new_line(json);
	json_begin_object(json, NULL);
	json_put_text(json, "name", finding->name);
	if (section)
		json_put_text(json, "section", section->name);
	json_put_address(json, "address", finding->address - base);
	json_put_count(json, "size", finding->size);
	json_put_text(json, "verdict", verdict_name(finding->verdict));
	if (finding->reason != REASON_NONE)
		json_put_text(json, "reason", reason_name(finding->reason));
	if (finding->verdict == VERDICT_VIOLATION || finding->verdict == VERDICT_UNKNOWN)
		json_put_address(json, "at", finding->at - base);
	if (in_baseline)
		json_put_flag(json, "baseline", true);
	json_end_object(json);
}

static void put_problems(struct json_writer *json, const struct problems *problems)
{
	json_new_line(json);
	json_begin_array(json, "problems");
	for (size_t i = 0; i < problems->count; i++) {
		const struct problem *problem = &problems->items[i];

		json_new_line(json);
		json_begin_object(json, NULL);
		json_put_text(json, "kind", problem_name(problem->kind));
		json_put_text(json, "message", problem->message);
		if (problem->kind == PROBLEM_SFRAME_UNCOVERED) {
			json_put_text(json, "name", problem->function);
			json_put_address(json, "address", problem->address);
		}
		if (problem->is_accepted)
			json_put_flag(json, "baseline", true);
		json_end_object(json);
	}
	json_end_array(json);
}

static void put_exempted(struct json_writer *json, const struct checked_file *file)
{
	json_begin_array(json, "exemptions");
	for (size_t i = 0; i < file->exempted.count; i++) {
		json_begin_object(json, NULL);
		json_put_text(json, "name", file->exempted.items[i].name);
		json_put_count(json, "functions", file->exempted.items[i].functions);
		json_put_count(json, "problems", file->exempted.items[i].problems);
		json_end_object(json);
	}
	json_end_array(json);
}

/* The fields that only some options and inputs give. */
static void put_extras(struct json_writer *json, const struct checked_file *file)
{
	if (file->member)
		json_put_text(json, "member", file->member);
	if (file->accepted_by_link)
		json_put_count(json, "accepted_by_link", file->accepted_by_link);
	if (file->exempted.count)
		put_exempted(json, file);
	if (file->sframe.version) {
		json_new_line(json);
		json_begin_object(json, "sframe");
		json_put_count(json, "version", file->sframe.version);
		json_put_count(json, "entries", file->sframe.entries);
		json_put_count(json, "rows", file->sframe.rows);
		json_end_object(json);
	}
	if (file->libraries) {
		json_new_line(json);
		json_put_texts(json, "libraries", file->libraries);
	}
	if (file->problems.count)
		put_problems(json, &file->problems);
}

void findings_write_json(struct json_writer *json, const struct checked_file *file)
{
	const struct verification *verification = &file->verification;

	json_new_line(json);
	json_begin_object(json, NULL);
	json_put_text(json, "path", file->path);
	json_put_text(json, "arch", file->image ? file->image->arch_name : NULL);
	json_put_text(json, "status", status_name(file->status));
	if (file->cause)
		json_put_text(json, "cause", file->cause);
	json_new_line(json);
	json_put_text(json, "sha256", file->sha256);
	json_put_text(json, "build_id", file->build_id);
	put_extras(json, file);
	json_new_line(json);
	findings_put_counts(json, verification->counts);
	json_new_line(json);
	json_begin_array(json, "functions");
	for (size_t i = 0; i < verification->findings.count; i++)
		put_function(json, file->image, &verification->findings.items[i],
			     finding_in_baseline(file, i));
	json_end_array(json);
	json_end_object(json);
}
