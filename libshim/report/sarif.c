#include "report/sarif.h"

#include <inttypes.h>

#include "base/text.h"
#include "elf/source_lines.h"
#include "policy/stable_name.h"
#include "report/escape.h"

static const struct {
	enum reason reason;
	const char *description;
} frame_rules[] = {
	{ REASON_CALL_WITHOUT_FRAME, "A function makes a call without a frame record." },
	{ REASON_CLOBBERED, "A function keeps data in the frame register." },
	{ REASON_BAD_FRAME, "The frame register points into the stack, but at no frame record." },
	{ REASON_UNDECODABLE, "An instruction could not be decoded." },
	{ REASON_UNPROVEN_PATH, "A path through a function could not be proven." },
	{ REASON_NO_FUNCTION, "Executable bytes belong to no function." },
};

struct result {
	const char *rule;
	const char *level;
	const char *message;
	const char *function; /* or NULL */
	const uint64_t *address;
	struct source_line source;
	bool in_baseline;
};

void sarif_begin_with_rules(struct sarif *log, const struct sarif_rule *rules, size_t count)
{
	fputs("{\"version\": \"2.1.0\", \"runs\": [{\"tool\": {\"driver\": {\"name\": \"fpcheck\", "
	      "\"version\": \"" FPCC_VERSION "\", \"rules\": [",
	      log->out);
	for (size_t i = 0; i < count; i++)
		fprintf(log->out,
			"%s\n  {\"id\": \"%s\", \"shortDescription\": {\"text\": \"%s\"}}",
			i ? "," : "", rules[i].id, rules[i].description);
	fputs("]}},\n \"results\": [", log->out);
}

void sarif_begin(struct sarif *log)
{
	struct sarif_rule rules[ARRAY_SIZE(frame_rules) + PROBLEM_KIND_COUNT];
	size_t count = 0;

	for (size_t i = 0; i < ARRAY_SIZE(frame_rules); i++)
		rules[count++] = (struct sarif_rule){ reason_name(frame_rules[i].reason),
						      frame_rules[i].description };
	for (enum problem_kind kind = 0; kind < PROBLEM_KIND_COUNT; kind++)
		rules[count++] =
			(struct sarif_rule){ problem_name(kind), problem_description(kind) };
	sarif_begin_with_rules(log, rules, count);
}

static void write_artifact(FILE *out, const char *path)
{
	static const char unreserved[] =
		"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~/";

	fprintf(out, "{\"uri\": \"%s", path[0] == '/' ? "file://" : "");
	for (; *path; path++)
		fprintf(out, strchr(unreserved, *path) ? "%c" : "%%%02X", (uint8_t)*path);
	fputs("\"}", out);
}

/* In a message, square brackets would make a link and braces a placeholder. */
static void write_message(FILE *out, const char *text)
{
	AUTO_FREE char *literal = memory_new(strlen(text) + 1, 2);
	char *end = literal;

	for (; *text; text++) {
		if (strchr("[]\\", *text))
			*end++ = '\\';
		else if (strchr("{}", *text))
			*end++ = *text;
		*end++ = *text;
	}
	fputs("\"message\": {\"text\": ", out);
	escape_json(out, literal);
	putc('}', out);
}

static void write_location(FILE *out, const struct result *result, const char *location)
{
	const bool has_line = result->source.file && result->source.line > 0;

	fputs(", \"analysisTarget\": ", out);
	write_artifact(out, location);
	fputs(", \"locations\": [{\"physicalLocation\": {\"artifactLocation\": ", out);
	write_artifact(out, has_line ? result->source.file : location);
	if (has_line)
		fprintf(out, ", \"region\": {\"startLine\": %d}", result->source.line);
	else if (result->address)
		fprintf(out, ", \"address\": {\"absoluteAddress\": %" PRIu64 "}", *result->address);
	putc('}', out);
	if (result->function) {
		fputs(", \"logicalLocations\": [{\"kind\": \"function\", \"decoratedName\": ", out);
		escape_json(out, result->function);
		fputs("}]", out);
	}
	fputs("}]", out);
}

static void open_result(struct sarif *log, const struct result *result, const char *message,
			const char *location)
{
	fprintf(log->out, "%s\n  {\"ruleId\": \"%s\", \"level\": \"%s\", ",
		log->result_count++ ? "," : "", result->rule, result->level);
	write_message(log->out, message);
	write_location(log->out, result, location);
}

void sarif_add_line(struct sarif *log, const char *rule, const char *message, const char *path,
		    int line)
{
	open_result(log,
		    &(struct result){ .rule = rule,
				      .level = "error",
				      .source = { .file = path, .line = line } },
		    message, path);
	putc('}', log->out);
}

static void write_result(struct sarif *log, const struct checked_file *file, const char *location,
			 const struct result *result)
{
	FILE *out = log->out;
	AUTO_FREE char *message =
		result->function
			? text_format("%s: %s: %s", file->path, result->function, result->message)
			: text_format("%s: %s", file->path, result->message);

	open_result(log, result, message, location);
	if (result->function) {
		AUTO_FREE char *file_name = stable_file_name(file->path, file->member);
		AUTO_FREE char *function = stable_function_name(result->function);
		AUTO_FREE char *identity = text_format("%s %s", file_name, function);

		fprintf(out, ", \"partialFingerprints\": {\"function/v1\": \"%016" PRIx64 "\"}",
			text_hash(identity));
	}
	if (file->in_baseline)
		fprintf(out, ", \"suppressions\": [%s]",
			result->in_baseline ? "{\"kind\": \"external\"}" : "");
	putc('}', out);
}

static void write_findings(struct sarif *log, const struct checked_file *file, const char *location)
{
	AUTO(source_lines_close) struct source_lines *lines = source_lines_open(file->image);

	for (size_t i = 0; i < file->verification.findings.count; i++) {
		const struct finding *finding = &file->verification.findings.items[i];

		if (finding->verdict != VERDICT_VIOLATION && finding->verdict != VERDICT_UNKNOWN)
			continue;
		write_result(
			log, file, location,
			&(struct result){
				.rule = reason_name(finding->reason),
				.level = finding->verdict == VERDICT_UNKNOWN ? "note" : "error",
				.message = reason_text(finding->reason, file->image->arch),
				.function = finding->name,
				.address = file->image->type == ET_REL ? NULL : &finding->at,
				.source = source_lines_find(lines, finding->at),
				.in_baseline = finding_in_baseline(file, i),
			});
	}
}

void sarif_add(struct sarif *log, const struct checked_file *file, const char *location)
{
	if (file->cause)
		strlist_take(file->status == STATUS_ERROR ? &log->errors : &log->unverified,
			     text_format("%s: %s", file->path, file->cause));
	write_findings(log, file, location);
	for (size_t i = 0; i < file->problems.count; i++) {
		const struct problem *problem = &file->problems.items[i];
		const bool has_address = problem->kind == PROBLEM_SFRAME_UNCOVERED;

		write_result(log, file, location,
			     &(struct result){ .rule = problem_name(problem->kind),
					       .level = "error",
					       .message = problem->message,
					       .function = problem->function,
					       .address = has_address ? &problem->address : NULL,
					       .in_baseline = problem->is_accepted });
	}
}

static void write_notifications(FILE *out, const struct strlist *messages, const char *level,
				size_t earlier)
{
	for (size_t i = 0; i < messages->count; i++) {
		fprintf(out, "%s\n  {\"level\": \"%s\", ", earlier + i ? "," : "", level);
		write_message(out, messages->items[i]);
		putc('}', out);
	}
}

void sarif_end(struct sarif *log, bool successful)
{
	fprintf(log->out,
		"],\n \"invocations\": [{\"executionSuccessful\": %s, "
		"\"toolExecutionNotifications\": [",
		successful ? "true" : "false");
	write_notifications(log->out, &log->errors, "error", 0);
	write_notifications(log->out, &log->unverified, "warning", log->errors.count);
	fputs("]}]}]}\n", log->out);
	strlist_clear(&log->errors);
	strlist_clear(&log->unverified);
}
