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

static void write_function(FILE *out, const struct image *image, const struct finding *finding)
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
	putc('}', out);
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
	fputs(",\n  \"counts\": {", out);
	for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
		fprintf(out, "%s\"%s\": %zu", verdict ? ", " : "", verdict_name(verdict),
			verification->counts[verdict]);
	fputs("},\n  \"functions\": [", out);
	for (size_t i = 0; i < verification->findings.count; i++) {
		fputs(i ? ",\n    " : "\n    ", out);
		write_function(out, file->image, &verification->findings.items[i]);
	}
	fputs("]}", out);
}
