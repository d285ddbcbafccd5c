#include "report/log_link.h"

#include <stdlib.h>

#include "base/text.h"
#include "policy/code_identity.h"
#include "report/findings.h"

enum {
	LONGEST_EXEMPTION_NAME = 256,
};

struct use {
	const char *name;
	const char *reason; /* NULL if only an object's mark names it */
	size_t functions;
};

struct uses {
	struct use *items;
	size_t count;
	size_t capacity;
};

static struct use *use_of(struct uses *uses, const char *name, const char *reason)
{
	for (size_t i = 0; i < uses->count; i++) {
		if (text_equal(uses->items[i].name, name))
			return &uses->items[i];
	}
	ARRAY_PUSH(uses, (struct use){ .name = name, .reason = reason });
	return &uses->items[uses->count - 1];
}

/* Unused ones too, so that a reader of the log can find those that no link needs any more. */
static void put_exemptions(struct log_line *line, const struct assessment *assessment,
			   const struct exemptions *exemptions)
{
	struct uses uses = { 0 };

	for (size_t i = 0; i < exemptions->count; i++)
		use_of(&uses, exemptions->items[i].name, exemptions->items[i].reason);
	for (size_t i = 0; i < assessment->rulings.count; i++) {
		if (assessment->rulings.items[i].exemption)
			use_of(&uses, assessment->rulings.items[i].exemption, NULL)->functions++;
	}
	json_begin_object(&line->json, "exemptions");
	for (size_t i = 0; i < uses.count && log_has_room(line); i++) {
		AUTO_FREE char *name =
			text_format("%.*s", LONGEST_EXEMPTION_NAME, uses.items[i].name);

		json_put_count(&line->json, name, uses.items[i].functions);
	}
	json_end_object(&line->json);

	/* With these, the log alone says why a package opted out. */
	json_begin_object(&line->json, "reasons");
	for (size_t i = 0; i < uses.count && uses.items[i].reason && log_has_room(line); i++) {
		AUTO_FREE char *name =
			text_format("%.*s", LONGEST_EXEMPTION_NAME, uses.items[i].name);

		log_put_text(line, name, uses.items[i].reason);
	}
	json_end_object(&line->json);
	free(uses.items);
}

static void put_function(struct log_line *line, const struct ruling *ruling)
{
	struct json_writer *json = &line->json;
	const struct origin *origin = ruling->origin;

	json_begin_object(json, NULL);
	json_put_address(json, "address", ruling->finding->address);
	json_put_address(json, "at", ruling->finding->at);
	log_put_text(line, "name", ruling->finding->name);
	json_put_text(json, "verdict", verdict_name(ruling->finding->verdict));
	json_put_text(json, "reason", reason_name(ruling->finding->reason));
	if (ruling->is_wrong_code)
		json_put_flag(json, "wrong_code", true);
	json_put_text(json, "class", class_name(ruling->class));
	json_put_text(json, "origin", !origin ? "missing" : ruling->is_guess ? "guess" : "exact");
	log_put_text(line, "object", origin ? origin->path : NULL);
	log_put_text(line, "member", origin ? origin->member : NULL);
	log_put_text(line, "source", origin ? origin->source : NULL);
	json_end_object(json);
}

/* Errors first, in case the line has no room for all. */
static void put_functions(struct log_line *line, const struct assessment *assessment)
{
	size_t left_out = 0;

	json_begin_array(&line->json, "functions");
	for (enum severity severity = SEVERITY_ERROR; severity != SEVERITY_IGNORE; severity--) {
		for (size_t i = 0; i < assessment->rulings.count; i++) {
			const struct ruling *ruling = &assessment->rulings.items[i];

			if (!ruling->finding || ruling->severity != severity)
				continue;
			if (left_out == 0 && log_has_room(line))
				put_function(line, ruling);
			else
				left_out++;
		}
	}
	json_end_array(&line->json);
	if (left_out)
		json_put_count(&line->json, "functions_left_out", left_out);
}

void log_put_link(struct log_line *line, const struct assessment *assessment,
		  const struct image *output, const struct exemptions *exemptions)
{
	struct json_writer *json = &line->json;
	const bool warns = assessment->status == STATUS_PASS && assessment->severity;
	AUTO_FREE char *code = output ? code_identity(output) : NULL;

	json_put_text(json, "status", warns ? "warn" : status_name(assessment->status));
	log_put_text(line, "cause", assessment->cause);
	json_put_text(json, "arch", output ? output->arch_name : NULL);
	json_put_text(json, "code", code);
	json_put_flag(json, "accepted", assessment->is_accepted);
	findings_put_counts(json, assessment->counts);
	json_begin_object(json, "classes");
	for (enum origin_class each = 0; each < CLASS_COUNT; each++)
		json_put_count(json, class_name(each), assessment->classes[each]);
	json_end_object(json);
	put_exemptions(line, assessment, exemptions);
	put_functions(line, assessment);
}
