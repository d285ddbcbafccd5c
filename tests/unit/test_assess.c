/* The judgement as a table: no compiler, no file. */
#include "base/text.h"
#include "config/config_file.h"
#include "policy/assess.h"
#include "unit.h"

#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

#define EXEMPT(keys) "[exempt a]\nreason = r\n" keys "\n"
#define ORIGIN(...) (&(struct origin){ __VA_ARGS__ })
#define MARKED(name, in_force)                                                                     \
	ORIGIN(.marks = { &(struct exempt_mark){ name, .covers_all = true,                         \
						 .is_in_force = (in_force) },                      \
			  1 })

static struct origin own = { .path = "own.o", .has_fdes = true };
static struct origin hand = { .path = "hand.o", .maker = MAKER_ASSEMBLER };
static struct origin libc = { .path = "/lib/libc.a", .place = PLACE_TOOLCHAIN };
static struct origin libz = { .path = "/lib/libz.a", .member = "z.o", .place = PLACE_SYSTEM };

enum outcome {
	PASSES,
	WARNS,
	FAILS,
	UNDECIDED = 4, /* with one of the others, which stands if no more is found */
	NOT_ACCEPTED = 8,
};

static const struct row {
	const char *what;
	int outcome;
	const char *config;
	const struct origin *origin, *rival;
	unsigned traits;
	enum reason reason;
	struct evidence evidence;
} rows[] = {
	{ "compiled", FAILS, .origin = &own },
	{ "assembly", WARNS, .origin = &hand },
	{ "toolchain", PASSES, .origin = &libc },
	{ "prebuilt", FAILS, .origin = &libz },
	{ "first phase", WARNS, "[severity]\nprebuilt = warning", .origin = &libz },
	{ "a system library's assembly", WARNS, .origin = &libz, .traits = TRAIT_HAND_WRITTEN },
	{ "top-level assembly", WARNS, .origin = &own, .traits = TRAIT_NO_FDE },
	{ "no unwind tables at all", FAILS, .origin = ORIGIN(.path = "o"), .traits = TRAIT_NO_FDE },
	{ "the link dropped them", FAILS, .origin = &own, .traits = TRAIT_NO_FDE | TRAIT_NO_TABLE },
	{ "lines outweigh an FDE", FAILS, .origin = &own, .traits = TRAIT_NO_FDE | TRAIT_LINES },
	{ "unseen", WARNS, .origin = ORIGIN(.place = PLACE_UNSEEN) },
	{ "warn mode", WARNS | NOT_ACCEPTED, "[fpcc]\nmode = warn", .origin = &own },

	{ "missing", FAILS | UNDECIDED, .origin = NULL },
	{ "a guess that agrees", FAILS, .origin = &own, .rival = &libz },
	{ "a guess that does not", FAILS | UNDECIDED, .origin = &libc, .rival = &own },
	{ "nor in warn mode", WARNS | UNDECIDED | NOT_ACCEPTED, "[fpcc]\nmode = warn",
	  .origin = &hand, .rival = &own },
	{ "one candidate exempt", FAILS | UNDECIDED, EXEMPT("object = libz.a"), .origin = &libz,
	  .rival = &own },

	{ "by symbol, with no origin", PASSES, EXEMPT("symbol = f"), .origin = NULL },
	{ "by another symbol", FAILS, EXEMPT("symbol = g"), .origin = &own },
	{ "by member", PASSES, EXEMPT("object = libz.a(z.o)"), .origin = &libz },
	{ "by a mark", PASSES, EXEMPT("source = k.c"), .origin = MARKED("a", true) },
	{ "by an unmarked source", FAILS, EXEMPT("source = *"), .origin = &own },
	{ "a mark that has lapsed", WARNS, .origin = MARKED("b", false) },
	{ "which a lock refuses", FAILS, "[fpcc]\nlocked = yes", .origin = MARKED("b", false) },

	{ "unknown", PASSES, .reason = REASON_UNPROVEN_PATH },
	{ "minded", FAILS, "[severity]\nunknown = error", &own, .reason = REASON_UNDECODABLE },
	{ "unknown without symbols", PASSES | UNDECIDED, .reason = REASON_UNPROVEN_PATH,
	  .evidence.is_stripped = true },
	{ "but the toolchain's", PASSES, .origin = &libc, .reason = REASON_UNPROVEN_PATH,
	  .evidence.is_stripped = true },

	{ "gate", FAILS | UNDECIDED, "[fpcc]\nmode = warn\n[severity]\ncompiled = ignore",
	  .evidence.stage = STAGE_GATE },
	{ "gate with an exemption", PASSES, EXEMPT("output = app"), .evidence.stage = STAGE_GATE },
	{ "gate with a log", PASSES | UNDECIDED,
	  .evidence = { .stage = STAGE_GATE, .is_in_build_log = true } },
};

static int outcome_of(const struct row *row)
{
	AUTO(config_clear) struct config config = { .directory = text_copy("/p") };
	AUTO(error_clear) struct error error = { 0 };
	AUTO(assessment_clear) struct assessment assessment = { 0 };
	const enum reason reason = row->reason ? row->reason : REASON_CALL_WITHOUT_FRAME;
	struct finding finding = { .name = "f",
				   .verdict = reason_verdict(reason),
				   .reason = reason };
	struct verification verification = { .counts[VERDICT_FRAMED] = 1,
					     .findings = { &finding, 1, 1 } };
	const struct origin *candidates[] = { row->origin, row->rival };
	struct guess guess = { .candidates = { candidates, 2, 2 } };
	struct attribution attribution = { row->origin, row->rival ? &guess : NULL, row->traits };
	const struct origins origins = { .of = &attribution, .guesses.count = 1 };
	struct evidence evidence = row->evidence;

	verification.counts[finding.verdict]++;
	evidence.path.given = "/p/app";
	evidence.verification = &verification;
	evidence.aliases = &(struct aliases){ 0 };
	evidence.origins = &origins;
	assert_true(config_parse(&config, bytes_of_text(row->config ? row->config : ""),
				 "/p/fpcc.ini", LAYER_SYSTEM, &error));
	assess(&evidence, &config, &assessment);
	assert_int_equal(assessment.status == STATUS_FAIL, assessment.severity == SEVERITY_ERROR);
	return (int)assessment.severity | (assessment.wants_origins ? UNDECIDED : 0) |
	       (assessment.status == STATUS_PASS && !assessment.is_accepted ? NOT_ACCEPTED : 0);
}

UNIT_TEST(one_finding)
{
	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		if (outcome_of(&rows[i]) != rows[i].outcome)
			fail_msg("%s: %d, not %d", rows[i].what, outcome_of(&rows[i]),
				 rows[i].outcome);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = { cmocka_unit_test(one_finding) };

	return cmocka_run_group_tests(tests, NULL, NULL);
}
