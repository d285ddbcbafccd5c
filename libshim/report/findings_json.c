#include "report/findings.h"

#include <inttypes.h>

#include "report/escape.h"

const char *status_name(enum status status)
{
	static const char *const names[STATUS_COUNT] = {
		[STATUS_PASS] = "pass",
		[STATUS_FAIL] = "fail",
		[STATUS_UNVERIFIED] = "unverified",
		[STATUS_ERROR] = "error",
	};

	return names[status];
}

static void write_function(FILE *out, const struct image *image, const struct finding *finding,
			   bool in_baseline)
{
	const struct section *section = image_object_section_at(image, finding->address);
	const uint64_t base = section ? section->address : 0;

	fputs("{\"name\": ", out);
	escape_json(out, finding->name);
	if (section) {
		fputs(", \"section\": ", out);
		escape_json(out, section->name);
	}
	fprintf(out, ", \"address\": \"0x%" PRIx64 "\", \"size\": %" PRIu64 ", \"verdict\": \"%s\"",
		finding->address - base, finding->size, verdict_name(finding->verdict));
	if (finding->reason != REASON_NONE)
		fprintf(out, ", \"reason\": \"%s\"", reason_name(finding->reason));
	if (finding->verdict == VERDICT_VIOLATION || finding->verdict == VERDICT_UNKNOWN)
		fprintf(out, ", \"at\": \"0x%" PRIx64 "\"", finding->at - base);
	fputs(in_baseline ? ", \"baseline\": true}" : "}", out);
}

static void write_problem(FILE *out, const struct problem *problem)
{
	fprintf(out, "{\"kind\": \"%s\", \"message\": ", problem_name(problem->kind));
	escape_json(out, problem->message);
	if (problem->kind == PROBLEM_SFRAME_UNCOVERED) {
		fputs(", \"name\": ", out);
		escape_json(out, problem->function);
		fprintf(out, ", \"address\": \"0x%" PRIx64 "\"", problem->address);
	}
	fputs(problem->is_accepted ? ", \"baseline\": true}" : "}", out);
}

/* The fields that only some options and inputs give. */
static void write_extras(FILE *out, const struct checked_file *file)
{
	if (file->member) {
		fputs(", \"member\": ", out);
		escape_json(out, file->member);
	}
	if (file->sframe.version)
		fprintf(out, ",\n  \"sframe\": {\"version\": %u, \"entries\": %zu, \"rows\": %zu}",
			file->sframe.version, file->sframe.entries, file->sframe.rows);
	if (file->libraries) {
		fputs(",\n  \"libraries\": [", out);
		for (size_t i = 0; i < file->libraries->count; i++) {
			fputs(i ? ", " : "", out);
			escape_json(out, file->libraries->items[i]);
		}
		putc(']', out);
	}
	for (size_t i = 0; i < file->problems.count; i++) {
		fputs(i ? ",\n    " : ",\n  \"problems\": [\n    ", out);
		write_problem(out, &file->problems.items[i]);
	}
	fputs(file->problems.count ? "]" : "", out);
}

void findings_write_json(FILE *out, const struct checked_file *file)
{
	const struct verification *verification = &file->verification;

	fputs("{\"path\": ", out);
	escape_json(out, file->path);
	fputs(", \"arch\": ", out);
	escape_json(out, file->image ? file->image->arch_name : NULL);
	fprintf(out, ", \"status\": \"%s\"", status_name(file->status));
	if (file->cause) {
		fputs(", \"cause\": ", out);
		escape_json(out, file->cause);
	}
	write_extras(out, file);
	fputs(",\n  \"counts\": {", out);
	for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
		fprintf(out, "%s\"%s\": %zu", verdict ? ", " : "", verdict_name(verdict),
			verification->counts[verdict]);
	fputs("},\n  \"functions\": [", out);
	for (size_t i = 0; i < verification->findings.count; i++) {
		fputs(i ? ",\n    " : "\n    ", out);
		write_function(out, file->image, &verification->findings.items[i],
			       finding_in_baseline(file, i));
	}
	fputs("]}", out);
}
