#include "policy/require_unwind.h"

#include <stdlib.h>

#include "base/text.h"
#include "discover/discover.h"
#include "unwind/proof/proof.h"
#include "unwind/proof/wording.h"

enum {
	/* So many are a compiler's habit, even beside functions that describe their epilogues. */
	LEAST_HABIT = 32
};

static struct problem_site site_of_conclusion(const struct program *program,
					      const struct conclusion *conclusion)
{
	const struct function *function = function_list_find(&program->list, conclusion->at);

	if (function && function->address > conclusion->address && function->name)
		return problem_site_of(program->image, function->name, function->address,
				       conclusion->at);
	function = function_list_find(&program->list, conclusion->address);
	return problem_site_of(program->image, function ? function->name : NULL,
			       conclusion->address, conclusion->at);
}

/* For each habit, how many entries one problem stands for; 0 if each gets its own. */
static void count_habits(const struct conclusions *conclusions, size_t *counts)
{
	bool any_exact = false;

	for (size_t i = 0; i < conclusions->count; i++) {
		counts[conclusions->items[i].habit]++;
		any_exact |= conclusions->items[i].describes_epilogue;
	}
	counts[HABIT_NONE] = 0;
	if (counts[HABIT_ONLY_CALLS] < (any_exact ? LEAST_HABIT : 2))
		counts[HABIT_ONLY_CALLS] = 0;
	if (counts[HABIT_LATE_RESTORE] < 2)
		counts[HABIT_LATE_RESTORE] = 0;
}

static void describe_habit(struct problem *problem, enum habit habit, size_t count)
{
	static const char *const texts[HABIT_COUNT] = {
		[HABIT_ONLY_CALLS] =
			"are exact only at calls; they need -fasynchronous-unwind-tables and a "
			"compiler that honours it, as older clang does not on AArch64 and riscv64",
		[HABIT_LATE_RESTORE] = "still name popped slots while the return address is "
				       "authenticated, where a signal would overwrite them; the "
				       "compiler puts `.cfi_restore` one instruction late",
	};

	text_replace(&problem->site.function, NULL);
	problem->site.is_example = true;
	problem->message = text_format("the rows of this function and of %zu more %s", count - 1,
				       texts[habit]);
}

void add_wrong_rows(const struct program *program, const struct conclusions *conclusions,
		    enum problem_kind kind, struct problems *problems)
{
	size_t habits[HABIT_COUNT] = { 0 };
	bool is_told[HABIT_COUNT] = { false };

	count_habits(conclusions, habits);
	for (size_t i = 0; i < conclusions->count; i++) {
		const struct conclusion *conclusion = &conclusions->items[i];
		const enum habit habit = conclusion->habit;

		if (conclusion->standing != STANDING_WRONG || is_told[habit])
			continue;

		struct problem problem = { .kind = kind,
					   .site = site_of_conclusion(program, conclusion) };
		is_told[habit] = habits[habit] != 0;
		if (is_told[habit])
			describe_habit(&problem, habit, habits[habit]);
		else
			problem.message = conclusion_text(program, conclusion);
		ARRAY_PUSH(problems, problem);
	}
}

bool require_unwind(const struct image *image, struct verify_options options,
		    struct unwind_summary *summary, struct problems *problems, struct error *error)
{
	AUTO(program_clear) struct program program = { 0 };
	AUTO(conclusions_clear) struct conclusions conclusions = { 0 };

	if (!program_load(&program, image, error) ||
	    !prove_table(&(struct table){ .program = &program }, options.threads, &conclusions,
			 error))
		return false;
	summary->has_go = program.list.has_go;
	add_wrong_rows(&program, &conclusions, PROBLEM_UNWIND_WRONG, problems);
	for (size_t i = 0; i < conclusions.count; i++) {
		const struct conclusion *conclusion = &conclusions.items[i];
		const enum standing standing = conclusion->standing;

		summary->counts[standing]++;
		if (standing == STANDING_MISSING)
			ARRAY_PUSH(problems,
				   (struct problem){
					   .kind = PROBLEM_UNWIND_MISSING,
					   .message = conclusion_text(&program, conclusion),
					   .site = site_of_conclusion(&program, conclusion) });
		else if (standing == STANDING_UNDECIDED ||
			 (standing == STANDING_PROVED && options.list_all))
			ARRAY_PUSH(&summary->remarks,
				   (struct remark){ site_of_conclusion(&program, conclusion),
						    standing, conclusion->doubt });
	}
	return true;
}

size_t unwind_summary_total(const size_t *counts)
{
	size_t total = 0;

	for (enum standing standing = 0; standing < STANDING_COUNT; standing++)
		total += counts[standing];
	return total;
}

struct unwind_summary unwind_summary_copy(const struct unwind_summary *summary)
{
	struct unwind_summary copy = *summary;

	memset(&copy.remarks, 0, sizeof(copy.remarks));
	for (size_t i = 0; i < summary->remarks.count; i++) {
		struct remark remark = summary->remarks.items[i];

		remark.site = problem_site_copy(&remark.site);
		ARRAY_PUSH(&copy.remarks, remark);
	}
	return copy;
}

void unwind_summary_clear(struct unwind_summary *summary)
{
	for (size_t i = 0; i < summary->remarks.count; i++)
		problem_site_clear(&summary->remarks.items[i].site);
	free(summary->remarks.items);
	*summary = (struct unwind_summary){ 0 };
}
