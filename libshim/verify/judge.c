#include "verify/judge.h"

#include <stdlib.h>

#include "base/sorted.h"
#include "verify/construction.h"
#include "verify/flow.h"
#include "verify/hints.h"
#include "verify/probe.h"

static void reset(struct walk *walk, bool careful)
{
	const struct image *image = walk->subject.program->image;
	const size_t size = walk->subject.code.size;

	ARRAY_RESERVE(&walk->marks, size);
	ARRAY_RESERVE(&walk->covered, size);
	memset(walk->marks.items, 0, size * sizeof(*walk->marks.items));
	memset(walk->covered.items, 0, size);
	walk->states.count = walk->framed_paths.count = walk->unframed_paths.count = 0;
	memset(&walk->progress, 0, offsetof(struct progress, body));
	walk->careful = careful;
	walk->skim.code = walk->subject.code.data;
	walk->skim.size = (uint32_t)size;
	walk->skim.readable = (size_t)(image->bytes.data + image->bytes.size - walk->skim.code);
	walk->skim.marks = walk->marks.items;

	if (walk->trace) {
		walk->trace->steps.count = 0;
		walk->trace->last = TRACE_NO_STEP;
	}
}

static void cover_declared_data(struct walk *walk)
{
	const struct function_list *list = &walk->subject.program->list;
	const struct function *function = walk->subject.function;

	for (size_t i = COUNT_BELOW(&list->data, function->address);
	     i < list->data.count && list->data.items[i].address < function_end(function); i++)
		flow_cover(walk, list->data.items[i].address - function->address,
			   list->data.items[i].end - function->address);
}

/* gcc puts a nop before a landing pad that would be first in a cold part, and the rules after. */
static bool starts_with_landing_pad(struct walk *walk)
{
	const size_t filler = walk->subject.decoder->padding(walk->subject.code);
	const struct unwind_row *row = filler ? hints_unwind_row(walk, (uint32_t)filler) : NULL;

	return row && row->address == walk->subject.function->address + filler;
}

static void start_paths(struct walk *walk, struct side_entries entries)
{
	const struct function *function = walk->subject.function;
	bool continues_another = false;

	for (size_t i = 0; i < entries.count; i++) {
		const struct side_entry *entry = &entries.items[i];
		const uint32_t offset = subject_offset(&walk->subject, entry->address);

		const enum rank rank = probe_rank(walk, offset, &entry->state);

		/* Code is not at fault for a jump that it does not expect, or that is only a guess.
		 */
		if (rank == RANK_MISFITS ||
		    (rank < RANK_UNDECIDED && entry->state.trust == TRUST_HINTED))
			continue;
		continues_another |=
			offset == 0 && state_departure(&entry->state, false) == DEPARTS_MID_FRAME;
		flow_start(walk, offset, &entry->state, TRACE_NO_STEP);
	}
	if (function_starts_at_entry(function) && !starts_with_landing_pad(walk) &&
	    (!continues_another || (function->flags & FUNCTION_GLOBAL))) {
		struct state state;

		state_init(&state, walk->subject.decoder, function->flags & FUNCTION_GO);
		flow_start(walk, 0, &state, TRACE_NO_STEP);
	}
}

/* The first instruction at or after `offset` that no path has reached, padding aside. */
static size_t next_unreached(const struct walk *walk, size_t offset)
{
	const struct subject *subject = &walk->subject;
	const uint8_t *covered = walk->covered.items;

	while (offset < subject->code.size) {
		const uint8_t *hole = memchr(covered + offset, 0, subject->code.size - offset);

		if (!hole)
			break;
		offset = (size_t)(hole - covered);

		const size_t misalignment =
			-(subject->function->address + offset) % subject->decoder->alignment;
		const size_t filler =
			misalignment ? misalignment
				     : subject->decoder->padding(bytes_from(subject->code, offset));
		if (filler == 0)
			return offset;
		offset += filler;
	}
	return subject->code.size;
}

static void attempt(struct walk *walk, struct side_entries entries, bool careful)
{
	const struct progress *progress = &walk->progress;

	reset(walk, careful);
	start_paths(walk, entries);
	flow_follow(walk);
	cover_declared_data(walk);
	for (size_t offset = 0; !walk_is_over(walk) &&
				(offset = next_unreached(walk, offset)) < walk->subject.code.size;
	     offset++) {
		const struct state state = hints_choose_state(walk, (uint32_t)offset);

		flow_start(walk, (uint32_t)offset, &state, TRACE_NO_STEP);
		flow_follow(walk);
	}
	/* A value that never leaves the function is no restored frame pointer. */
	if (!walk_is_over(walk) && progress->has_suspect && !progress->suspect_left)
		flow_report(walk, &progress->suspect_state,
			    (struct fault){ .reason = REASON_CLOBBERED,
					    .at = progress->suspect_state.written_at },
			    progress->suspect_step);
}

static struct judgement because(enum reason reason, uint32_t at)
{
	return (struct judgement){ at, (uint8_t)reason_verdict(reason), (uint8_t)reason };
}

static struct judgement conclude(struct walk *walk)
{
	const struct progress *progress = &walk->progress;

	if (progress->fault.reason != REASON_NONE) {
		const enum reason excuse = construction_excuses_fault(walk);

		return excuse == REASON_NONE ? because(progress->fault.reason, progress->fault.at)
					     : because(excuse, 0);
	}
	if (progress->switches_stack)
		return because(REASON_CONTEXT_SWITCH, 0);
	if (progress->is_piece)
		return because(REASON_OUTLINED, 0);
	return (struct judgement){ .verdict = progress->has_frame ? VERDICT_FRAMED : VERDICT_LEAF };
}

struct judgement judge_function(struct walk *walk, const struct program *program,
				const struct function *function, struct side_entries entries)
{
	const enum reason known = construction_reason(program, function);
	const size_t earlier_exits = walk->exits.count;

	if (known != REASON_NONE)
		return because(known, 0);
	/* Too short for any instruction: a symbol that only marks a place. */
	if (function->size < program->decoder->alignment)
		return (struct judgement){ .verdict = VERDICT_LEAF };

	walk->subject = (struct subject){
		.program = program,
		.decoder = program->decoder,
		.function = function,
		.code = program_code_of(program, function),
	};
	/* Most functions are as they seem, so assumptions are checked only once one looks wrong. */
	attempt(walk, entries, !(function->flags & FUNCTION_SIZED));
	if (walk->progress.needs_care) {
		walk->exits.count = earlier_exits;
		attempt(walk, entries, true);
	}
	return conclude(walk);
}

void walk_clear(struct walk *walk)
{
	free(walk->marks.items);
	free(walk->covered.items);
	free(walk->states.items);
	free(walk->unframed_paths.items);
	free(walk->framed_paths.items);
	free(walk->exits.items);
	unwind_rows_clear(&walk->rows);
	memset(walk, 0, sizeof(*walk));
}
