#include "report/sarif.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/text.h"
#include "elf/source_lines.h"
#include "policy/stable_name.h"
#include "unwind/proof/wording.h"

#define UNDECIDED_RULE "unwind-undecided"

/* GitHub takes 10 MB after gzip, which is certain only for a log that is smaller before. */
enum {
	GITHUB_MOST_RESULTS = 25000,
	GITHUB_BYTES_FOR_RESULTS = 9000000,
	GITHUB_BYTES_FOR_ALL = 9900000,
	LONGEST_ESCAPE = 6,
};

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
	const char *message;
	const char *function; /* or NULL */
	const uint64_t *address;
	struct source_line source;
	bool is_unknown;
	bool in_baseline;
};

static void put_wrapped_text(struct json_writer *json, const char *key, const char *text)
{
	json_begin_object(json, key);
	json_put_text(json, "text", text);
	json_end_object(json);
}

static void write_rule(struct sarif *log, struct sarif_rule rule)
{
	struct json_writer *json = &log->json;

	json_new_line(json);
	json_begin_object(json, NULL);
	json_put_text(json, "id", rule.id);
	put_wrapped_text(json, "shortDescription", rule.description);
	if (log->is_for_github) {
		put_wrapped_text(json, "fullDescription", rule.description);
		put_wrapped_text(json, "help", rule.description);
	}
	json_end_object(json);
}

void sarif_begin_with_rules(struct sarif *log, const struct sarif_rule *rules, size_t count)
{
	struct json_writer *json = &log->json;

	json->is_compact = log->is_for_github;
	json->out = log->is_for_github
			    ? memory_checked(open_memstream(&log->buffer, &log->buffer_size))
			    : log->out;
	json_begin_object(json, NULL);
	json_put_text(json, "$schema", "https://json.schemastore.org/sarif-2.1.0.json");
	json_put_text(json, "version", "2.1.0");
	json_begin_array(json, "runs");
	json_begin_object(json, NULL);
	json_begin_object(json, "tool");
	json_begin_object(json, "driver");
	json_put_text(json, "name", "fpcheck");
	json_put_text(json, "version", FPCC_VERSION);
	json_begin_array(json, "rules");
	for (size_t i = 0; i < count; i++)
		write_rule(log, rules[i]);
	json_end_array(json);
	json_end_object(json);
	json_end_object(json);
	json_new_line(json);
	json_begin_array(json, "results");
}

void sarif_begin(struct sarif *log)
{
	struct sarif_rule rules[ARRAY_SIZE(frame_rules) + PROBLEM_KIND_COUNT + 1];
	size_t count = 0;

	for (size_t i = 0; i < ARRAY_SIZE(frame_rules); i++)
		rules[count++] = (struct sarif_rule){ reason_name(frame_rules[i].reason),
						      frame_rules[i].description };
	for (enum problem_kind kind = 0; kind < PROBLEM_KIND_COUNT; kind++)
		rules[count++] =
			(struct sarif_rule){ problem_name(kind), problem_description(kind) };
	rules[count++] =
		(struct sarif_rule){ UNDECIDED_RULE,
				     "An unwind row could be neither proved nor refuted." };
	sarif_begin_with_rules(log, rules, count);
}

static void put_artifact(struct json_writer *json, const char *key, const char *path)
{
	static const char unreserved[] =
		"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~/";
	AUTO_FREE char *uri = memory_new(strlen(path) + sizeof("file://"), 3);
	char *end = stpcpy(uri, path[0] == '/' ? "file://" : "");

	for (; *path; path++)
		end += sprintf(end, strchr(unreserved, *path) ? "%c" : "%%%02X", (uint8_t)*path);
	json_begin_object(json, key);
	json_put_text(json, "uri", uri);
	json_end_object(json);
}

/* In a message, square brackets would make a link and braces a placeholder. */
static void put_message(struct json_writer *json, const char *text)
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
	put_wrapped_text(json, "message", literal);
}

static void put_physical_location(struct sarif *log, const struct result *result,
				  const char *location)
{
	struct json_writer *json = &log->json;
	const bool has_line = result->source.file && result->source.line > 0;

	json_begin_object(json, "physicalLocation");
	put_artifact(json, "artifactLocation", has_line ? result->source.file : location);
	/* GitHub wants a line even in a binary. */
	if (has_line || log->is_for_github) {
		json_begin_object(json, "region");
		json_put_integer(json, "startLine", has_line ? result->source.line : 1);
		json_end_object(json);
	}
	if (!has_line && result->address) {
		json_begin_object(json, "address");
		json_put_count(json, "absoluteAddress", *result->address);
		json_end_object(json);
	}
	json_end_object(json);
}

static void put_location(struct sarif *log, const struct result *result, const char *location)
{
	struct json_writer *json = &log->json;

	put_artifact(json, "analysisTarget", location);
	json_begin_array(json, "locations");
	json_begin_object(json, NULL);
	put_physical_location(log, result, location);
	if (result->function) {
		json_begin_array(json, "logicalLocations");
		json_begin_object(json, NULL);
		json_put_text(json, "kind", "function");
		json_put_text(json, "decoratedName", result->function);
		json_end_object(json);
		json_end_array(json);
	}
	json_end_object(json);
	json_end_array(json);
}

/* Whether something with `length` bytes of text still fits within `most` bytes. */
static bool has_room(struct sarif *log, size_t length, size_t most)
{
	const bool fits = !log->is_for_github ||
			  (size_t)ftell(log->json.out) + length * LONGEST_ESCAPE <= most;

	log->past_limits += !fits;
	return fits;
}

/* Counts a result that GitHub is not to get. */
static bool is_left_out(struct sarif *log, const struct result *result, const char *message)
{
	if (!log->is_for_github)
		return false;
	if (result->in_baseline)
		log->accepted_left_out++;
	else if (result->is_unknown)
		log->unknown_left_out++;
	else if (log->result_count == GITHUB_MOST_RESULTS)
		log->past_limits++;
	else
		return !has_room(log, 2 * strlen(message), GITHUB_BYTES_FOR_RESULTS);
	return true;
}

/* The caller ends the object. */
static bool begin_result(struct sarif *log, const struct result *result, const char *message,
			 const char *location)
{
	struct json_writer *json = &log->json;

	if (is_left_out(log, result, message))
		return false;
	log->result_count++;
	json_new_line(json);
	json_begin_object(json, NULL);
	json_put_text(json, "ruleId", result->rule);
	json_put_text(json, "level", result->is_unknown ? "note" : "error");
	put_message(json, message);
	put_location(log, result, location);
	return true;
}

void sarif_add_line(struct sarif *log, const char *rule, const char *message, const char *path,
		    int line)
{
	const struct result result = { .rule = rule, .source = { .file = path, .line = line } };

	if (begin_result(log, &result, message, path))
		json_end_object(&log->json);
}

static void put_fingerprints(struct sarif *log, const struct checked_file *file,
			     const struct result *result)
{
	AUTO_FREE char *file_name = stable_file_name(file->path, file->member);
	AUTO_FREE char *function =
		result->function ? stable_function_name(result->function)
				 : text_format("%" PRIx64, result->address ? *result->address : 0);
	AUTO_FREE char *identity = text_format("%s %s", file_name, function);
	AUTO_FREE char *hash = text_format("%016" PRIx64, text_hash(identity));

	json_begin_object(&log->json, "partialFingerprints");
	if (result->function)
		json_put_text(&log->json, "function/v1", hash);
	/* GitHub reads only this one, and without it would merge all that share a line. */
	if (log->is_for_github)
		json_put_text(&log->json, "primaryLocationLineHash", hash);
	json_end_object(&log->json);
}

static void put_suppressions(struct json_writer *json, bool is_suppressed)
{
	json_begin_array(json, "suppressions");
	if (is_suppressed) {
		json_begin_object(json, NULL);
		json_put_text(json, "kind", "external");
		json_end_object(json);
	}
	json_end_array(json);
}

static void write_result(struct sarif *log, const struct checked_file *file, const char *location,
			 const struct result *result)
{
	AUTO_FREE char *message =
		result->function
			? text_format("%s: %s: %s", file->path, result->function, result->message)
			: text_format("%s: %s", file->path, result->message);

	if (!begin_result(log, result, message, location))
		return;
	if (result->function || log->is_for_github)
		put_fingerprints(log, file, result);
	if (file->in_baseline && !log->is_for_github)
		put_suppressions(&log->json, result->in_baseline);
	json_end_object(&log->json);
}

static void write_findings(struct sarif *log, const struct checked_file *file, const char *location)
{
	AUTO(source_lines_close) struct source_lines *lines = source_lines_open(file->image);

	for (size_t i = 0; i < file->verification.findings.count; i++) {
		const struct finding *finding = &file->verification.findings.items[i];

		if (finding->verdict != VERDICT_VIOLATION && finding->verdict != VERDICT_UNKNOWN)
			continue;
		write_result(log, file, location,
			     &(struct result){
				     .rule = reason_name(finding->reason),
				     .is_unknown = finding->verdict == VERDICT_UNKNOWN,
				     .message = reason_text(finding->reason, file->image->arch),
				     .function = finding->name,
				     .address = file->image->type == ET_REL ? NULL : &finding->at,
				     .source = source_lines_find(lines, finding->at),
				     .in_baseline = finding_in_baseline(file, i),
			     });
	}
}

static struct result result_at(const struct problem_site *site, struct source_lines *lines)
{
	return (struct result){ .function = site->function,
				.address = site->section ? NULL : &site->at,
				.source = source_lines_find(lines, site->at) };
}

static void write_problems(struct sarif *log, const struct checked_file *file, const char *location)
{
	AUTO(source_lines_close) struct source_lines *lines = source_lines_open(file->image);

	for (size_t i = 0; i < file->problems.count; i++) {
		const struct problem *problem = &file->problems.items[i];
		struct result result = problem_has_site(problem->kind)
					       ? result_at(&problem->site, lines)
					       : (struct result){ 0 };

		result.rule = problem_name(problem->kind);
		result.message = problem->message;
		result.in_baseline = problem->is_accepted;
		write_result(log, file, location, &result);
	}
	for (size_t i = 0; i < file->unwind.remarks.count; i++) {
		const struct remark *remark = &file->unwind.remarks.items[i];

		if (remark->standing != STANDING_UNDECIDED)
			continue;

		struct result result = result_at(&remark->site, lines);
		result.rule = UNDECIDED_RULE;
		result.message = doubt_text(remark->doubt);
		result.is_unknown = true;
		write_result(log, file, location, &result);
	}
}

void sarif_add(struct sarif *log, const struct checked_file *file, const char *location)
{
	if (file->cause)
		strlist_take(file->status == STATUS_ERROR ? &log->errors : &log->unverified,
			     text_format("%s: %s", file->path, file->cause));
	write_findings(log, file, location);
	write_problems(log, file, location);
}

static void write_notification(struct json_writer *json, const char *level, const char *message)
{
	json_new_line(json);
	json_begin_object(json, NULL);
	json_put_text(json, "level", level);
	put_message(json, message);
	json_end_object(json);
}

/* Also frees the messages. */
static void write_notifications(struct sarif *log, struct strlist *messages, const char *level)
{
	for (size_t i = 0; i < messages->count; i++) {
		if (has_room(log, strlen(messages->items[i]), GITHUB_BYTES_FOR_ALL))
			write_notification(&log->json, level, messages->items[i]);
	}
	strlist_clear(messages);
}

static void write_omissions(struct sarif *log)
{
	if (log->accepted_left_out + log->unknown_left_out + log->past_limits == 0)
		return;

	AUTO_FREE char *message = text_format(
		"Not listed: %zu that the baseline accepts, %zu unknown, %zu past GitHub's limits",
		log->accepted_left_out, log->unknown_left_out, log->past_limits);
	write_notification(&log->json, log->past_limits ? "warning" : "note", message);
}

void sarif_end(struct sarif *log, bool successful)
{
	struct json_writer *json = &log->json;

	json_end_array(json);
	json_new_line(json);
	json_begin_array(json, "invocations");
	json_begin_object(json, NULL);
	json_put_flag(json, "executionSuccessful", successful);
	json_begin_array(json, "toolExecutionNotifications");
	write_notifications(log, &log->errors, "error");
	write_notifications(log, &log->notes, "note");
	write_notifications(log, &log->unverified, "warning");
	write_omissions(log);
	json_end_array(json);
	json_end_object(json);
	json_end_array(json);
	json_end_object(json);
	json_end_array(json);
	json_end_object(json);
	if (!log->is_for_github)
		return;
	fclose(json->out);
	fwrite(memory_checked(log->buffer), 1, log->buffer_size, log->out);
	free(log->buffer);
}
