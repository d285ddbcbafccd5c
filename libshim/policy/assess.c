#include "policy/assess.h"

#include <stdlib.h>

#include "base/path.h"
#include "base/text.h"

/* What a guess came to, since many copies of a function may share it. */
struct settled_guess {
	const struct origin *worst; /* NULL until it is weighed */
	unsigned traits;
	bool is_unanimous;
};

struct assessor {
	const struct evidence *evidence;
	const struct config *config;
	struct assessment *assessment;
	enum severity severities[CLASS_COUNT];
	enum severity ceiling;
	struct settled_guess *guesses;
};

/* Fails closed: code of which nothing is known counts as the build's own. */
static const struct origin missing_origin = { 0 };

static const char *find_exemption(const struct assessor *assessor, struct exempt_subject subject)
{
	subject.output = assessor->evidence->path;

	const struct exemption *exemption =
		exemptions_find(&assessor->config->exemptions, &subject);
	return exemption ? exemption->name : NULL;
}

static const char *exemption_of(const struct assessor *assessor, const struct finding *finding,
				const struct origin *origin, const struct exempt_mark *mark)
{
	const struct config *config = assessor->config;

	if (config->exemptions.count == 0)
		return NULL;

	const struct aliases *aliases = assessor->evidence->aliases;
	const struct alias_range names = aliases_at(aliases, finding->address);
	AUTO_FREE char *object =
		origin->path ? path_absolute(config->directory, origin->path) : NULL;
	/* Go's names outlive the symbol table. */
	return find_exemption(
		assessor,
		(struct exempt_subject){
			.mark = mark && mark->is_in_force ? mark->exemption : NULL,
			.symbols = names.count ? aliases->names + names.first : &finding->name,
			.symbol_count = names.count ? names.count : finding->name != NULL,
			.object = { object, origin->real_path },
			.member = origin->member,
		});
}

static struct ruling rule_as_from(const struct assessor *assessor, const struct finding *finding,
				  const struct origin *origin, unsigned traits)
{
	const struct exempt_mark *mark = exempt_marks_find(&origin->marks, finding->name);
	const bool has_lapsed = mark && !mark->is_in_force;
	struct ruling ruling = { .finding = finding, .origin = origin, .class = CLASS_UNKNOWN };

	if (finding->verdict == VERDICT_VIOLATION)
		ruling.class = origin_class_of(origin, traits);
	/* The object of an exempt source is as it would be without fpcc. */
	ruling.is_wrong_code = finding->harm && !mark && origin_compiled_frame(origin, traits);
	ruling.severity =
		ruling.is_wrong_code ? SEVERITY_ERROR : assessor->severities[ruling.class];
	if (ruling.is_wrong_code || ruling.severity == SEVERITY_IGNORE)
		return ruling;

	/* It may be the toolchain's own code, or be exempt in a project that is not at hand. */
	if (origin->place == PLACE_UNSEEN ||
	    (has_lapsed && !config_flag(assessor->config, SETTING_LOCKED)))
		ruling.severity = SEVERITY_WARNING;
	ruling.lapsed_exemption = has_lapsed ? mark->exemption : NULL;
	ruling.exemption = exemption_of(assessor, finding, origin, mark);
	if (ruling.exemption)
		ruling.severity = SEVERITY_IGNORE;
	return ruling;
}

/* A guess decides only if every candidate gives the same severity. Until then the worst counts. */
static const struct origin *weigh_guess(const struct assessor *assessor,
					const struct finding *finding,
					const struct attribution *attribution)
{
	const struct guess *guess = attribution->guess;
	struct settled_guess *settled = &assessor->guesses[guess->number];

	if (!settled->worst || settled->traits != attribution->traits) {
		enum severity worst = SEVERITY_IGNORE;

		*settled = (struct settled_guess){ .traits = attribution->traits,
						   .is_unanimous = true };
		for (size_t i = 0; i < guess->candidates.count; i++) {
			const struct ruling ruling = rule_as_from(
				assessor, finding, guess->candidates.items[i], attribution->traits);

			settled->is_unanimous &= i == 0 || ruling.severity == worst;
			if (i == 0 || ruling.severity > worst) {
				settled->worst = ruling.origin;
				worst = ruling.severity;
			}
		}
	}
	assessor->assessment->wants_origins |= !settled->is_unanimous;
	return settled->is_unanimous ? attribution->origin : settled->worst;
}

/*
 * A report needs the names. And in a stripped file, a function that is only called through a
 * pointer has no known start, so an unknown may turn out to be a violation.
 */
static bool wants_symbols(const struct assessor *assessor, const struct ruling *ruling)
{
	const struct origin *origin = ruling->origin;

	if (!assessor->evidence->is_stripped || origin_is_flagless(origin))
		return false;
	if (ruling->finding->reason != REASON_UNPROVEN_PATH)
		return ruling->severity != SEVERITY_IGNORE;
	return !(origin->place == PLACE_TOOLCHAIN &&
		 assessor->severities[CLASS_TOOLCHAIN] == SEVERITY_IGNORE);
}

static struct ruling rule_on_finding(const struct assessor *assessor, size_t index)
{
	const struct evidence *evidence = assessor->evidence;
	const struct finding *finding = &evidence->verification->findings.items[index];
	const struct attribution attribution =
		evidence->origins ? evidence->origins->of[index] : (struct attribution){ 0 };
	const bool matters = finding->verdict == VERDICT_VIOLATION ||
			     assessor->severities[CLASS_UNKNOWN] != SEVERITY_IGNORE;
	const char *exemption = matters && !finding->harm
					? exemption_of(assessor, finding, &missing_origin, NULL)
					: NULL;

	if (exemption)
		return (struct ruling){ .finding = finding, .exemption = exemption };

	const struct origin *origin = attribution.origin ? attribution.origin : &missing_origin;
	if (attribution.guess)
		origin = weigh_guess(assessor, finding, &attribution);

	struct ruling ruling = rule_as_from(assessor, finding, origin, attribution.traits);
	assessor->assessment->wants_origins |=
		(matters && !attribution.origin) || wants_symbols(assessor, &ruling);
	ruling.origin = attribution.origin ? origin : NULL;
	ruling.is_guess = attribution.guess != NULL;
	return ruling;
}

static struct ruling rule_on_problem(const struct assessor *assessor, const struct problem *problem)
{
	const struct evidence *evidence = assessor->evidence;
	const char *name = problem->site.function;
	const struct alias_range names =
		name && evidence->aliases ? aliases_at(evidence->aliases, problem->site.address)
					  : (struct alias_range){ 0 };
	/* A toolchain's static libraries have no tables, and the rest is of use without them. */
	const bool is_gap = evidence->stage == STAGE_LINK && evidence->has_partial_sframe &&
			    problem->kind == PROBLEM_SFRAME_UNCOVERED;
	struct ruling ruling = { .problem = problem };

	/* Stripping is no property of any code. */
	if (problem->kind != PROBLEM_NO_SYMBOLS)
		ruling.exemption = find_exemption(
			assessor,
			(struct exempt_subject){
				.symbols = names.count ? evidence->aliases->names + names.first
						       : &name,
				.symbol_count = names.count ? names.count : name != NULL });
	if (ruling.exemption)
		return ruling;
	/* A compiler's rows describe all that it wrote, so what contradicts them counts as
	 * assembly. */
	if (evidence->stage == STAGE_LINK && problem->kind == PROBLEM_SFRAME_WRONG)
		ruling.severity = assessor->severities[CLASS_ASSEMBLY];
	else
		ruling.severity = is_gap ? SEVERITY_WARNING : SEVERITY_ERROR;
	return ruling;
}

/* Returns the severity that the mode leaves of it. */
static enum severity count_severity(const struct assessor *assessor, enum severity severity)
{
	struct assessment *assessment = assessor->assessment;

	assessment->is_accepted &= severity != SEVERITY_ERROR;
	if (severity > assessor->ceiling)
		severity = assessor->ceiling;
	if (severity > assessment->severity)
		assessment->severity = severity;
	return severity;
}

/* Every C library writes the function that calls main() in C, so it speaks for the rest. */
static bool shows_frameless_libc(const struct ruling *ruling)
{
	return ruling->finding && ruling->class == CLASS_TOOLCHAIN && ruling->origin &&
	       ruling->origin->member &&
	       text_matches_any(ruling->origin->member,
				TEXTS("libc-start.o", "*__libc_start_main.*"));
}

static void add_ruling(const struct assessor *assessor, struct ruling ruling)
{
	struct assessment *assessment = assessor->assessment;

	if (ruling.finding && ruling.exemption) {
		assessment->counts[ruling.finding->verdict]--;
		assessment->counts[VERDICT_EXEMPT]++;
	} else if (ruling.finding) {
		assessment->classes[ruling.class]++;
	}
	assessment->has_wrong_code |= ruling.is_wrong_code;
	assessment->has_frameless_libc |=
		shows_frameless_libc(&ruling) &&
		config_severity_is_auto(assessor->config, CLASS_TOOLCHAIN);
	if (!ruling.is_wrong_code)
		ruling.severity = count_severity(assessor, ruling.severity);
	ARRAY_PUSH(&assessment->rulings, ruling);
}

static const char *find_cause(const struct evidence *evidence, const size_t *counts)
{
	if (evidence->why_unverified)
		return evidence->why_unverified;
	if (evidence->has_checked_tables ||
	    counts[VERDICT_FRAMED] + counts[VERDICT_LEAF] + counts[VERDICT_VIOLATION] != 0)
		return NULL;
	if (counts[VERDICT_UNKNOWN] != 0)
		return "none of its code could be judged";
	return counts[VERDICT_EXEMPT] ? NULL : "it holds no code";
}

static enum severity severity_of_cause(const struct assessor *assessor)
{
	const struct evidence *evidence = assessor->evidence;
	const bool has_code =
		evidence->why_unverified || assessor->assessment->counts[VERDICT_UNKNOWN];

	if (evidence->is_for_linux && has_code &&
	    config_severity_is_auto(assessor->config, CLASS_UNVERIFIED))
		return SEVERITY_WARNING;
	return assessor->severities[CLASS_UNVERIFIED];
}

static void conclude(const struct assessor *assessor)
{
	struct assessment *assessment = assessor->assessment;
	const bool is_output_exempt = find_exemption(assessor, (struct exempt_subject){ 0 });

	assessment->has_frameless_libc &= !is_output_exempt;
	if (assessment->has_frameless_libc)
		count_severity(assessor, SEVERITY_WARNING);
	/* No mode lets a wrong program pass. */
	assessment->has_wrong_code |= assessor->evidence->declares_frame_change;
	if (assessment->has_wrong_code) {
		assessment->severity = SEVERITY_ERROR;
		assessment->is_accepted = false;
	}
	if (assessment->severity != SEVERITY_ERROR)
		assessment->cause = find_cause(assessor->evidence, assessment->counts);
	if (assessment->cause) {
		assessment->classes[CLASS_UNVERIFIED]++;
		if (!is_output_exempt)
			assessment->severity_of_cause =
				count_severity(assessor, severity_of_cause(assessor));
		assessment->is_accepted = false;
	}
	if (assessment->severity == SEVERITY_ERROR)
		assessment->status = STATUS_FAIL;
	else
		assessment->status = assessment->cause ? STATUS_UNVERIFIED : STATUS_PASS;
}

static void choose_severities(struct assessor *assessor)
{
	const struct evidence *evidence = assessor->evidence;
	const bool is_link = evidence->stage == STAGE_LINK;

	for (enum origin_class each = 0; is_link && each < CLASS_COUNT; each++)
		assessor->severities[each] = config_severity(assessor->config, each);
	/* A gate has no origins, so all its violations are of this class. */
	if (evidence->stage == STAGE_GATE && !evidence->is_in_build_log)
		assessor->severities[CLASS_COMPILED] = SEVERITY_ERROR;
	assessor->ceiling = is_link && config_mode(assessor->config) == MODE_WARN ? SEVERITY_WARNING
										  : SEVERITY_ERROR;
}

void assess(const struct evidence *evidence, const struct config *config,
	    struct assessment *assessment)
{
	const struct verification *verification = evidence->verification;
	const size_t guess_count = evidence->origins ? evidence->origins->guesses.count : 0;
	AUTO_FREE struct settled_guess *guesses = memory_new(guess_count + 1, sizeof(*guesses));
	struct assessor assessor = {
		.evidence = evidence, .config = config, .assessment = assessment, .guesses = guesses
	};

	*assessment = (struct assessment){ .is_accepted = true, .rulings = assessment->rulings };
	assessment->rulings.count = 0;
	choose_severities(&assessor);
	if (verification) {
		memcpy(assessment->counts, verification->counts, sizeof(assessment->counts));
		ARRAY_RESERVE(&assessment->rulings, verification->findings.count);
	}
	for (size_t i = 0; verification && i < verification->findings.count; i++) {
		const struct finding *finding = &verification->findings.items[i];

		if (evidence->stage == STAGE_COMPILE ? finding->harm != HARM_NONE
						     : finding->verdict == VERDICT_VIOLATION ||
							       finding->verdict == VERDICT_UNKNOWN)
			add_ruling(&assessor, rule_on_finding(&assessor, i));
		if (assessment->wants_origins && evidence->may_improve)
			return;
	}
	for (size_t i = 0; evidence->problems && i < evidence->problems->count; i++)
		add_ruling(&assessor, rule_on_problem(&assessor, &evidence->problems->items[i]));
	conclude(&assessor);
}

void assessment_mark_exempt_problems(const struct assessment *assessment, struct problems *problems)
{
	const size_t first = assessment->rulings.count - problems->count;

	for (size_t i = 0; i < problems->count; i++)
		problems->items[i].is_accepted =
			assessment->rulings.items[first + i].exemption != NULL;
}

void assessment_clear(struct assessment *assessment)
{
	free(assessment->rulings.items);
	*assessment = (struct assessment){ 0 };
}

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
