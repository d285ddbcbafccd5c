#include "policy/assess.h"

#include <stdlib.h>

#include "base/path.h"
#include "base/text.h"

/* What a guess came to, since many copies of a function may share it. */
struct settled_guess {
	const struct origin *worst; /* NULL until it is weighed */
	unsigned signs;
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

/* An object may have been compiled under a .fpcc.ini that the link's directory cannot see. */
static bool accepts_foreign_mark(const struct config *config, const char *mark)
{
	for (size_t i = 0; i < config->exemptions.count; i++) {
		const struct exemption *exemption = &config->exemptions.items[i];

		if (text_equal(exemption->name, mark) && exemption->patterns[EXEMPT_SOURCE].count)
			return false;
	}
	return !config_flag(config, SETTING_LOCKED);
}

static const char *find_exemption(const struct assessor *assessor, struct exempt_subject subject)
{
	subject.output = assessor->evidence->path;

	const struct exemption *exemption =
		exemptions_find(&assessor->config->exemptions, &subject);
	return exemption ? exemption->name : NULL;
}

static const char *exemption_of(const struct assessor *assessor, const struct finding *finding,
				const struct origin *origin)
{
	const struct config *config = assessor->config;

	if (origin->mark && accepts_foreign_mark(config, origin->mark))
		return origin->mark;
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
			.mark = origin->mark,
			.symbols = names.count ? aliases->names + names.first : &finding->name,
			.symbol_count = names.count ? names.count : finding->name != NULL,
			.object = { object, origin->real_path },
			.member = origin->member,
		});
}

static struct ruling rule_as_from(const struct assessor *assessor, const struct finding *finding,
				  const struct origin *origin, unsigned signs)
{
	struct ruling ruling = { .finding = finding, .origin = origin, .class = CLASS_UNKNOWN };

	if (finding->verdict == VERDICT_VIOLATION)
		ruling.class = origin_class_of(origin, signs, finding->name);
	ruling.severity = assessor->severities[ruling.class];
	/* It may be the toolchain's own code. */
	if (origin->place == PLACE_UNSEEN && ruling.severity == SEVERITY_ERROR)
		ruling.severity = SEVERITY_WARNING;
	if (ruling.severity != SEVERITY_IGNORE)
		ruling.exemption = exemption_of(assessor, finding, origin);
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

	if (!settled->worst || settled->signs != attribution->signs) {
		enum severity worst = SEVERITY_IGNORE;

		*settled =
			(struct settled_guess){ .signs = attribution->signs, .is_unanimous = true };
		for (size_t i = 0; i < guess->candidates.count; i++) {
			const struct ruling ruling = rule_as_from(
				assessor, finding, guess->candidates.items[i], attribution->signs);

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

	if (!assessor->evidence->is_stripped || origin->flagless_compiler)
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
	const char *exemption = matters ? exemption_of(assessor, finding, &missing_origin) : NULL;

	if (exemption)
		return (struct ruling){ .finding = finding, .exemption = exemption };

	const struct origin *origin = attribution.origin ? attribution.origin : &missing_origin;
	if (attribution.guess)
		origin = weigh_guess(assessor, finding, &attribution);

	struct ruling ruling = rule_as_from(assessor, finding, origin, attribution.signs);
	assessor->assessment->wants_origins |=
		(matters && !attribution.origin) || wants_symbols(assessor, &ruling);
	ruling.origin = attribution.origin ? origin : NULL;
	ruling.is_guess = attribution.guess != NULL;
	return ruling;
}

static struct ruling rule_on_problem(const struct assessor *assessor, const struct problem *problem)
{
	const struct evidence *evidence = assessor->evidence;
	const char *name = problem->function;
	/* A toolchain's static libraries have no tables, and the rest is of use without them. */
	const bool is_gap = evidence->stage == STAGE_LINK && evidence->has_partial_sframe &&
			    problem->kind == PROBLEM_SFRAME_UNCOVERED;
	struct ruling ruling = { .problem = problem };

	/* Stripping is no property of any code. */
	if (problem->kind != PROBLEM_NO_SYMBOLS)
		ruling.exemption = find_exemption(
			assessor,
			(struct exempt_subject){ .symbols = &name, .symbol_count = name != NULL });
	if (!ruling.exemption)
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

static void add_ruling(const struct assessor *assessor, struct ruling ruling)
{
	struct assessment *assessment = assessor->assessment;

	if (ruling.finding && ruling.exemption) {
		assessment->counts[ruling.finding->verdict]--;
		assessment->counts[VERDICT_EXEMPT]++;
	} else if (ruling.finding) {
		assessment->classes[ruling.class]++;
	}
	ruling.severity = count_severity(assessor, ruling.severity);
	ARRAY_PUSH(&assessment->rulings, ruling);
}

static const char *find_doubt(const struct evidence *evidence, const size_t *counts)
{
	if (evidence->doubt)
		return evidence->doubt;
	if (counts[VERDICT_FRAMED] + counts[VERDICT_LEAF] + counts[VERDICT_VIOLATION] != 0)
		return NULL;
	if (counts[VERDICT_UNKNOWN] != 0)
		return "none of its code could be judged";
	return counts[VERDICT_EXEMPT] ? NULL : "it holds no code";
}

static void conclude(const struct assessor *assessor)
{
	struct assessment *assessment = assessor->assessment;

	if (assessment->severity != SEVERITY_ERROR)
		assessment->cause = find_doubt(assessor->evidence, assessment->counts);
	if (assessment->cause) {
		assessment->classes[CLASS_UNVERIFIED]++;
		if (!find_exemption(assessor, (struct exempt_subject){ 0 }))
			assessment->severity_of_cause =
				count_severity(assessor, assessor->severities[CLASS_UNVERIFIED]);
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
	if (!is_link && !evidence->is_in_build_log)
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
		const enum verdict verdict = verification->findings.items[i].verdict;

		if (verdict == VERDICT_VIOLATION || verdict == VERDICT_UNKNOWN)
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
