#include "report/findings.h"

#include "unwind/proof/wording.h"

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

static void put_site(struct json_writer *json, const struct problem_site *site,
		     bool has_instruction)
{
	json_put_text(json, "name", site->function);
	if (site->section)
		json_put_text(json, "section", site->section);
	json_put_address(json, "address", site->address - site->base);
	if (has_instruction)
		json_put_address(json, "at", site->at - site->base);
}

static void put_unwind(struct json_writer *json, const struct unwind_summary *unwind)
{
	json_new_line(json);
	json_begin_object(json, "unwind");
	for (enum standing standing = 0; standing < STANDING_COUNT; standing++)
		json_put_count(json, standing_name(standing), unwind->counts[standing]);
	json_end_object(json);
	json_new_line(json);
	json_begin_array(json, "unwind_functions");
	for (size_t i = 0; i < unwind->remarks.count; i++) {
		const struct remark *remark = &unwind->remarks.items[i];

		json_new_line(json);
		json_begin_object(json, NULL);
		put_site(json, &remark->site, remark->standing != STANDING_PROVED);
		json_put_text(json, "result", standing_name(remark->standing));
		if (remark->doubt)
			json_put_text(json, "cause", doubt_text(remark->doubt));
		json_end_object(json);
	}
	json_end_array(json);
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
		if (problem_has_site(problem->kind))
			put_site(json, &problem->site, problem_is_wrong_row(problem->kind));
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
		if (file->sframe.undecided_entries)
			json_put_count(json, "undecided", file->sframe.undecided_entries);
		json_end_object(json);
	}
	if (file->unwind.is_wanted)
		put_unwind(json, &file->unwind);
	if (file->libraries) {
		json_new_line(json);
		json_put_texts(json, "libraries", file->libraries);
	}
	if (file->problems.count || file->unwind.is_wanted)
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
