#include "verify/analysis.h"

#include <stdlib.h>

#include "base/sorted.h"
#include "verify/exempt.h"
#include "verify/flow.h"
#include "verify/hints.h"
#include "verify/lookahead.h"
#include "verify/rows.h"

static void reset(struct walk *walk)
{
	lookahead_reset(walk);
	walk->after_jumps.count = walk->after_calls.count = walk->deferred_calls.count = 0;
	memset(&walk->progress, 0, offsetof(struct progress, body));
	if (walk->trace) {
		walk->trace->steps.count = 0;
		walk->trace->last = TRACE_NO_STEP;
	}
}

static void start_path(struct walk *walk, uint32_t offset, struct state state)
{
	flow_start(walk, (struct path){ offset, state, TRACE_NO_STEP, false });
}

static void cover_declared_data(struct walk *walk)
{
	const struct function_list *list = &walk->subject.program->list;
	const struct function *function = walk->subject.function;

	for (size_t i = COUNT_BELOW(&list->data, function->address);
	     i < list->data.count && list->data.items[i].address < function_end(function); i++)
		visits_cover(&walk->visits, list->data.items[i].address - function->address,
			     list->data.items[i].end - function->address);
}

/* Code is not at fault for a jump that it does not expect, or that is only a guess. */
static bool is_expected(struct walk *walk, uint32_t offset, const struct state *state)
{
	const enum rank rank = lookahead_rank(walk, offset, state);

	if (state->trust < TRUST_HINTED)
		return rank != RANK_MISFITS;
	if (state->trust == TRUST_BLIND)
		return rank >= RANK_UNDECIDED && !function_starts_at_entry(walk->subject.function);
	/* Nor does a guess excuse code that starts as a function does, and then breaks the rule. */
	return rank >= RANK_UNDECIDED && !hints_is_frameless_function(walk, offset);
}

static void start_paths(struct walk *walk, struct side_entries entries)
{
	const uint32_t callable = FUNCTION_GLOBAL | FUNCTION_SIZED;
	bool continues_another = false;

	for (size_t i = 0; i < entries.count; i++) {
		const struct side_entry *entry = &entries.items[i];
		const uint32_t offset = subject_offset(&walk->subject, entry->address);

		if (!is_expected(walk, offset, &entry->state))
			continue;
		continues_another |= offset == 0 && !state_is_untouched(&entry->state);
		start_path(walk, offset, entry->state);
	}

	/* Other files may call it all the same, and a shared epilogue must show as a piece. */
	const struct state entry = subject_entry_state(&walk->subject);
	if (rows_start_at_entry(&walk->subject, &walk->rows) &&
	    (!continues_another || (walk->subject.function->flags & callable) == callable ||
	     lookahead_rank(walk, 0, &entry) == RANK_UNLIKELY))
		start_path(walk, 0, entry);
}

/*
 * Zig keeps the addresses of a switch's cases after its x86 code. Gives the distance past the one
 * at `offset`, or 0. Their zero bytes are unusual instructions, which the filter declines.
 */
static size_t table_entry_length(const struct subject *subject, size_t offset)
{
	const struct relocations *relocations = &subject->program->relocations;
	const uint64_t address = subject->function->address + offset;
	const size_t zeros = -address % sizeof(uint64_t);
	const struct bytes bytes = bytes_slice(subject->code, offset, zeros + sizeof(uint64_t));

	if (subject->decoder->alignment != 1 || !bytes.data || zeros > 1 ||
	    (zeros && bytes.data[0]))
		return 0;

	uint64_t entry = load_u64(bytes.data + zeros);
	if (subject->program->image->type == ET_REL) {
		const struct relocation *found = relocations_find(relocations, address + zeros, 1);

		entry = found ? relocations_target(relocations, found).address : ADDRESS_ELSEWHERE;
	}
	return subject_holds(subject, entry) ? bytes.size : 0;
}

/* The first instruction at or after `offset` that no path has reached, padding aside. */
static size_t next_unreached(const struct walk *walk, size_t offset)
{
	const struct subject *subject = &walk->subject;

	while ((offset = visits_next_uncovered(&walk->visits, offset)) < subject->code.size) {
		const size_t misalignment =
			-(subject->function->address + offset) % subject->decoder->alignment;
		size_t filler = misalignment ? misalignment : table_entry_length(subject, offset);

		if (filler == 0)
			filler = subject->decoder->padding(bytes_from(subject->code, offset));
		if (filler == 0)
			break;
		offset += filler;
	}
	return offset;
}

static void follow_unreached(struct walk *walk, uint32_t offset)
{
	const struct hint hint = hints_choose(walk, offset);

	if (hint.is_unproven)
		flow_report(walk, &hint.state,
			    (struct fault){ .reason = REASON_UNPROVEN_PATH, .at = offset },
			    TRACE_NO_STEP);
	start_path(walk, offset, hint.state);
	flow_follow(walk);
}

static void follow_everything(struct walk *walk, struct side_entries entries)
{
	const struct progress *progress = &walk->progress;

	reset(walk);
	start_paths(walk, entries);
	flow_follow(walk);
	if (!progress->has_frame)
		flow_settle_deferred_calls(walk);
	cover_declared_data(walk);
	for (size_t offset = 0; !progress->is_violation &&
				(offset = next_unreached(walk, offset)) < walk->subject.code.size;
	     offset++)
		follow_unreached(walk, (uint32_t)offset);
	flow_settle_deferred_calls(walk);
	/* A value that never leaves the function is no restored frame pointer. */
	if (!progress->is_violation && progress->has_suspect && !progress->suspect_left)
		flow_report(walk, &progress->suspect_state,
			    (struct fault){ .reason = REASON_CLOBBERED,
					    .at = progress->suspect_state.written_at },
			    progress->suspect_step);
}

static enum reason conclude(struct walk *walk)
{
	const struct progress *progress = &walk->progress;

	if (progress->fault.reason != REASON_NONE) {
		const enum reason excuse = exempt_by_fault(walk);

		return excuse == REASON_NONE ? progress->fault.reason : excuse;
	}
	if (progress->switches_stack)
		return REASON_CONTEXT_SWITCH;
	if (progress->is_piece)
		return REASON_OUTLINED;
	return progress->starts_thread && !progress->has_frame ? REASON_ENTRY_POINT : REASON_NONE;
}

static struct judgement judgement_because(enum reason reason)
{
	return (struct judgement){ .verdict = (uint8_t)reason_verdict(reason),
				   .reason = (uint8_t)reason };
}

struct judgement analyse_function(struct walk *walk, const struct program *program,
				  const struct function *function, struct side_entries entries)
{
	const enum reason known = exempt_by_kind(program, function);

	/* One that is too short for any instruction only marks a place. */
	if (known != REASON_NONE || function->size < program->decoder->alignment)
		return judgement_because(known);

	walk->subject = subject_of(program, function);
	follow_everything(walk, entries);

	struct judgement judgement = judgement_because(conclude(walk));
	judgement.has_frame = walk->progress.has_frame;
	if (judgement.reason == REASON_NONE && judgement.has_frame)
		judgement.verdict = VERDICT_FRAMED;
	else if (judgement.reason == walk->progress.fault.reason)
		judgement.at = walk->progress.fault.at;
	return judgement;
}

void walk_clear(struct walk *walk)
{
	visits_clear(&walk->visits);
	free(walk->after_jumps.items);
	free(walk->after_calls.items);
	free(walk->deferred_calls.items);
	free(walk->exits.items);
	scan_clear(&walk->scan);
	unwind_rows_clear(&walk->rows);
	memset(walk, 0, sizeof(*walk));
}
