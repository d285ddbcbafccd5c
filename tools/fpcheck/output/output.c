#include "output/output.h"

#include "base/text.h"
#include "output/messages.h"
#include "report/escape.h"

enum {
	STALE_SHOWN_WITHOUT_ALL = 10
};

bool *output_judge(struct output *output, struct checked_file *file)
{
	if (output->fills_baseline)
		baseline_add(&output->baseline, file);
	return output->baseline.files ? baseline_apply(&output->baseline, file) : NULL;
}

static void begin_document(struct json_writer *json, const char *key)
{
	json_begin_object(json, key);
	json_put_count(json, "schema", 1);
	json_put_text(json, "version", FPCC_VERSION);
}

void output_begin_json(struct json_writer *json)
{
	json->out = stdout;
	begin_document(json, NULL);
	json_begin_array(json, "files");
}

void output_begin(struct output *output, const struct subjects *subjects)
{
	const bool attests = output->format == FORMAT_ATTESTATION;

	output->json.out = output->sarif.out = stdout;
	output->sarif.is_for_github = output->format == FORMAT_SARIF_GITHUB;
	if (format_is_sarif(output->format))
		sarif_begin(&output->sarif);
	if (attests)
		attestation_begin(&output->attestation, &output->json, subjects);
	if (format_is_json(output->format)) {
		begin_document(&output->json, attests ? "predicate" : NULL);
		json_put_texts(&output->json, "options", &output->options);
		json_begin_array(&output->json, "files");
	}
}

void output_count(struct output *output, const struct checked_file *file)
{
	if (file->status == STATUS_ERROR)
		complain("%s: %s", file->path, file->cause);
	output->file_count++;
	output->statuses[file->status]++;
	grounds_count(&output->grounds, file);
}

void output_write(struct output *output, const struct checked_file *file, const char *location)
{
	output_count(output, file);
	if (format_is_json(output->format)) {
		findings_write_json(&output->json, file);
	} else if (format_is_sarif(output->format)) {
		sarif_add(&output->sarif, file, location);
	} else if (file->status != STATUS_ERROR) {
		findings_write_text(stdout, file, output->list_all ? SIZE_MAX : SHOWN_WITHOUT_ALL);
	}
}

void output_end_sarif(struct sarif *log, bool is_complete)
{
	sarif_end(log, is_complete);
	if (log->past_limits)
		fprintf(stderr,
			"fpcheck: warning: %zu entries are past GitHub's limits and were left out; "
			"--format=sarif has them all\n",
			log->past_limits);
}

static void put_stale(struct json_writer *json, const struct stale_entries *stale)
{
	json_new_line(json);
	json_begin_array(json, "stale_baseline");
	for (size_t i = 0; i < stale->count; i++) {
		json_new_line(json);
		json_begin_object(json, NULL);
		json_put_text(json, "file", stale->items[i].file);
		json_put_text(json, "check", stale->items[i].check);
		json_put_text(json, "function", stale->items[i].function);
		json_put_count(json, "count", stale->items[i].count);
		json_end_object(json);
	}
	json_end_array(json);
}

static void end_json(struct output *output, enum status status)
{
	struct json_writer *json = &output->json;

	json_end_array(json);
	grounds_put(&output->grounds, json);
	if (output->baseline.stale.count)
		put_stale(json, &output->baseline.stale);
	if (output->left_out.is_filtered) {
		json_new_line(json);
		json_begin_object(json, "left_out");
		json_put_count(json, "by_name", output->left_out.by_name);
		json_put_count(json, "packaged", output->left_out.packaged);
		if (output->left_out.platforms)
			json_put_count(json, "platforms", output->left_out.platforms);
		json_end_object(json);
	}
	json_new_line(json);
	json_put_text(json, "status", status_name(status));
	json_end_object(json);
	if (output->format == FORMAT_ATTESTATION)
		attestation_end(&output->attestation, json, status != STATUS_ERROR);
}

static void describe_stale(const struct output *output, struct strlist *lines)
{
	const struct stale_entries *stale = &output->baseline.stale;
	const bool lists_all = output->list_all || output->format != FORMAT_TEXT;

	if (stale->count)
		strlist_take(lines, text_format("%zu %s; --prune-baseline drops %s", stale->count,
						stale->count == 1
							? "entry of the baseline no longer occurs"
							: "entries of the baseline no longer occur",
						stale->count == 1 ? "it" : "them"));
	for (size_t i = 0; i < stale->count && (lists_all || i < STALE_SHOWN_WITHOUT_ALL); i++) {
		const struct stale_entry entry = stale->items[i];

		strlist_take(lines, text_format("  %s: %s%s%s: %zu fewer", entry.file, entry.check,
						entry.function[0] ? ": " : "", entry.function,
						entry.count));
	}
	if (!lists_all && stale->count > STALE_SHOWN_WITHOUT_ALL)
		strlist_take(lines, text_format("  and %zu more; --all lists them",
						stale->count - STALE_SHOWN_WITHOUT_ALL));
}

static void describe_left_out(struct left_out left_out, struct strlist *lines)
{
	AUTO_FREE char *platforms =
		text_format(", %zu platform%s", left_out.platforms, plural(left_out.platforms));

	if (left_out.is_filtered)
		strlist_take(lines, text_format("Left out: %zu by name, %zu from packages%s%s",
						left_out.by_name, left_out.packaged,
						left_out.lacks_database
							? " (no package database was found)"
							: "",
						left_out.platforms ? platforms : ""));
}

static void end_report(struct output *output, enum status status)
{
	AUTO(strlist_clear) struct strlist lines = { 0 };

	if (format_is_json(output->format)) {
		end_json(output, status);
		return;
	}
	grounds_describe(&output->grounds, &lines);
	describe_left_out(output->left_out, &lines);
	describe_stale(output, &lines);
	if (format_is_sarif(output->format)) {
		strlist_extend(&output->sarif.notes, &lines, 0);
		output_end_sarif(&output->sarif, status != STATUS_ERROR);
		return;
	}
	for (size_t i = 0; i < lines.count; i++) {
		escape_text(stdout, lines.items[i]);
		putchar('\n');
	}
}

enum exit_status output_end(struct output *output)
{
	const size_t *statuses = output->statuses;
	const struct left_out left_out = output->left_out;
	const bool verified_any = statuses[STATUS_PASS] + statuses[STATUS_FAIL] != 0;
	const bool is_complete = verified_any && statuses[STATUS_ERROR] == 0;
	const enum status verdict = statuses[STATUS_FAIL] ? STATUS_FAIL : STATUS_PASS;

	/* What was not read may hold any of its entries. */
	if (is_complete && !left_out.platforms)
		baseline_find_stale(&output->baseline);
	end_report(output, is_complete ? verdict : STATUS_ERROR);
	if (statuses[STATUS_ERROR] != 0)
		return EXIT_NOT_CHECKED;
	if (!output->file_count && left_out.by_name + left_out.packaged + left_out.platforms)
		return complain("the filter left nothing to check");
	if (!verified_any)
		return complain("nothing could be verified%s",
				output->file_count ? "" : ": no ELF file was found");
	return verdict == STATUS_FAIL ? EXIT_VIOLATIONS : EXIT_CLEAN;
}

void output_clear(struct output *output)
{
	baseline_clear(&output->baseline);
	grounds_clear(&output->grounds);
	strlist_clear(&output->options);
}
