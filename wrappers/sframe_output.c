/* Judges the SFrame table of a link's output. */
#include "sframe.h"

#include "base/text.h"
#include "report/findings.h"

enum {
	MOST_FUNCTIONS = 8
};

static bool is_exempt(const struct wrapper *wrapper, const struct problem *problem)
{
	const char *symbol = problem->function;
	const struct exempt_subject subject = { .symbols = &symbol,
						.symbol_count = symbol != NULL,
						.output = wrapper->output };

	return exemptions_find(&wrapper->config.exemptions, &subject) != NULL;
}

void sframe_check_output(const struct wrapper *wrapper, const char *output,
			 struct link_result *result, FILE *out)
{
	AUTO(problems_clear) struct problems problems = { 0 };
	AUTO(error_clear) struct error damage = { 0 };
	const size_t *counts = result->verification.counts;
	struct sframe_summary summary;
	enum severity severity = SEVERITY_IGNORE;

	if (!config_flag(&wrapper->config, SETTING_SFRAME) || result->not_verified ||
	    counts[VERDICT_FRAMED] + counts[VERDICT_LEAF] + counts[VERDICT_VIOLATION] == 0)
		return;
	if (!require_sframe(&result->image, &summary, &problems, &damage))
		problems_add(&problems, PROBLEM_SFRAME_DAMAGED, "%s", damage.message);
	for (size_t i = 0; i < problems.count; i++) {
		struct problem *problem = &problems.items[i];
		/* A toolchain's static libraries have no tables, and the rest is of use without
		 * them. */
		const bool is_gap =
			problem->kind == PROBLEM_SFRAME_UNCOVERED && summary.covered_functions != 0;

		problem->is_accepted = is_exempt(wrapper, problem);
		if (!problem->is_accepted && severity != SEVERITY_ERROR)
			severity = is_gap ? SEVERITY_WARNING : SEVERITY_ERROR;
	}
	if (severity == SEVERITY_IGNORE)
		return;

	AUTO_FREE char *heading =
		text_format("%s: sframe = yes, but %s", output,
			    severity == SEVERITY_ERROR ? "it has no usable SFrame table"
						       : "its table has gaps");
	if (config_mode(&wrapper->config) != MODE_ENFORCE)
		severity = SEVERITY_WARNING;
	wrapper_say(out, severity == SEVERITY_ERROR ? "error" : "warning", heading);
	findings_write_problems(out, &problems, "  ", MOST_FUNCTIONS);
	if (severity > result->severity)
		result->severity = severity;
}
