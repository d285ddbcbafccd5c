#include "policy/require_unwind.h"

#include <stdlib.h>

#include "base/text.h"
#include "discover/discover.h"
#include "unwind/proof/proof.h"
#include "unwind/proof/wording.h"

/* So many functions that are wrong only between calls are a compiler's habit. */
enum {
	LEAST_HABIT = 256,
	LEAST_WITHOUT_EPILOGUES = 32, /* or two, if no function describes one */
};

/* The functions that one problem stands for. */
struct habit {
	size_t count;
	bool includes_epilogues;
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

static struct habit find_habit(const struct conclusions *conclusions)
{
	size_t all = 0;
	size_t without_epilogue = 0;
	bool any_epilogue = false;

	for (size_t i = 0; i < conclusions->count; i++) {
		const struct conclusion *each = &conclusions->items[i];

		all += each->is_wrong_between_calls;
		without_epilogue += each->is_wrong_between_calls && !each->describes_epilogue;
		any_epilogue |= each->describes_epilogue;
	}
	if (all >= LEAST_HABIT)
		return (struct habit){ all, true };
	return (struct habit){ without_epilogue >= (any_epilogue ? LEAST_WITHOUT_EPILOGUES : 2)
				       ? without_epilogue
				       : 0,
			       false };
}

static bool has_habit(struct habit habit, const struct conclusion *conclusion)
{
	return habit.count != 0 && conclusion->is_wrong_between_calls &&
	       (habit.includes_epilogues || !conclusion->describes_epilogue);
}

static void generalise(struct problem *problem, size_t count)
{
	text_replace(&problem->site.function, NULL);
	problem->site.is_example = true;
	text_replace(
		&problem->message,
		text_format("the rows of %zu functions are exact only at calls, as without "
			    "-fasynchronous-unwind-tables or from an older clang; in this one, %s",
			    count, problem->message));
}

void add_wrong_rows(const struct program *program, const struct conclusions *conclusions,
		    enum problem_kind kind, struct problems *problems)
{
	const struct habit habit = find_habit(conclusions);
	bool has_told_habit = false;

	for (size_t i = 0; i < conclusions->count; i++) {
		const struct conclusion *conclusion = &conclusions->items[i];

		if (conclusion->standing != STANDING_WRONG ||
		    (has_told_habit && has_habit(habit, conclusion)))
			continue;

		struct problem problem = { .kind = kind,
					   .message = conclusion_text(program, conclusion),
					   .site = site_of_conclusion(program, conclusion) };
		if (has_habit(habit, conclusion)) {
			generalise(&problem, habit.count);
			has_told_habit = true;
		}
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

	const struct habit habit = find_habit(&conclusions);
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
			 (options.list_all &&
			  (standing == STANDING_PROVED || has_habit(habit, conclusion))))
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
