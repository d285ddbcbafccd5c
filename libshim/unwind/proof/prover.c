#include "unwind/proof/prover.h"

#include <stdlib.h>

#include "base/sorted.h"
#include "unwind/proof/checks.h"
#include "unwind/proof/paths.h"

enum {
	/* Beyond these an entry is undecided, which keeps the time linear. */
	LARGEST_ENTRY = 1 << 26,
	STEPS_PER_BYTE = 32,
	/* Of rows in other entries, beyond what an entry's own size pays for. */
	OTHER_ROWS_BUDGET = 1024,
};

struct prover *prover_new(const struct table *table)
{
	struct prover *prover = memory_new(1, sizeof(*prover));

	prover->table = table;
	prover->program = table->program;
	prover->abi = abi_for(table->program->image->arch);
	return prover;
}

void prover_free(struct prover **prover)
{
	unwind_rows_clear(&(*prover)->rows.list);
	unwind_rows_clear(&(*prover)->other_rows.list);
	free((*prover)->marks.items);
	free((*prover)->junction_at.items);
	free((*prover)->junctions.items);
	free((*prover)->queue.items);
	free((*prover)->suspicions.items);
	free(*prover);
}

static void start_path(struct path *path, enum footing footing)
{
	path->comparison = (struct comparison){ 0 };
	path->compared = NO_VERSION;
	path->previous = path->blamed = path->grew_at = NO_OFFSET;
	path->footing = (uint8_t)footing;
	path->follows_call = false;
}

/* The first offset from there on that is no padding, no declared data and not yet visited. */
static uint32_t next_unvisited(const struct prover *prover, uint32_t offset)
{
	const struct function_list *list = &prover->program->list;

	while (offset < prover->code.size) {
		uint64_t length = prover->marks.items[offset] & MARK_LENGTH;

		if (length == 0) {
			const size_t count = COUNT_BELOW(&list->data, prover->address + offset + 1);
			const uint64_t data_end = count ? list->data.items[count - 1].end : 0;

			length = data_end > prover->address + offset
					 ? data_end - (prover->address + offset)
					 : prover->abi->decoder->padding(
						   bytes_from(prover->code, offset));
		}
		if (length == 0)
			break;
		offset += (uint32_t)length;
	}
	return offset;
}

static void explore_from_row(struct prover *prover, uint32_t offset, bool is_code)
{
	struct path path;

	prover->walked.start = offset;
	start_path(&path, is_code || (prover->marks.items[offset] & MARK_SUSPECTED)
				  ? FOOTING_ROW
				  : FOOTING_STRAY);
	check_assume(prover, &path, offset);
	paths_explore(prover, &path, offset);
}

static void explore_as_called(struct prover *prover, uint32_t offset)
{
	struct path path;

	start_path(&path, FOOTING_ENTRY);
	contents_enter(&path.contents, prover->abi);
	paths_explore(prover, &path, offset);
}

/* After a start that led nowhere, the next is the instruction after it. */
static uint32_t next_start(const struct prover *prover, uint32_t offset)
{
	const struct instruction instruction =
		program_decode(prover->program, prover->address + offset);

	return prover->walked.steps_left < 0 ? NO_OFFSET
					     : next_unvisited(prover, offset + instruction.length);
}

/* A function that other files can call starts as calls leave it, whatever its first row says. */
static bool starts_as_called(struct prover *prover, const struct function *function)
{
	struct path path;

	if (function && function->address == prover->address && (function->flags & FUNCTION_GLOBAL))
		return true;
	start_path(&path, FOOTING_ENTRY);
	contents_enter(&path.contents, prover->abi);
	/* gcc starts a cold part with a nop that never runs, if a landing pad would come first. */
	const size_t padding = decoder_skip_padding(prover->abi->decoder, prover->code);
	return check_holds(prover, &path, padding < prover->code.size ? (uint32_t)padding : 0);
}

/* Its entry starts a byte early, because unwinders look up the byte before a return address. */
static bool explore_signal_return(struct prover *prover)
{
	static const char code[] = "\x48\xc7\xc0\x0f\0\0\0\x0f\x05"; /* rt_sigreturn() */
	const struct bytes rest = bytes_slice(prover->code, 1, sizeof(code) - 1);
	struct path path;

	if (!rest.data || memcmp(rest.data, code, rest.size) != 0)
		return false;
	start_path(&path, FOOTING_ENTRY);
	contents_enter_from_signal(&path.contents, prover->abi);
	paths_explore(prover, &path, 1);
	return true;
}

static void explore_entry(struct prover *prover, bool is_surely_called)
{
	const struct table_entry *entry = &prover->rows.entry;
	const struct function *function =
		function_list_find(&prover->program->list, entry->address);
	const bool is_plt = function && (function->flags & FUNCTION_PLT);

	if (entry->is_signal_frame && explore_signal_return(prover))
		return;

	const bool is_called =
		!entry->is_signal_frame && (is_surely_called || starts_as_called(prover, function));
	prover->walked.is_called = is_called;
	if (is_called)
		explore_as_called(prover, 0);
	for (uint32_t offset = next_unvisited(prover, 0); offset < prover->code.size;
	     offset = next_start(prover, offset)) {
		if (is_plt && function->address != entry->address + offset)
			explore_as_called(prover, offset);
		else
			explore_from_row(prover, offset,
					 !is_called || entry->may_have_landing_pads ||
						 prover->walked.has_indirect_jump);
	}
}

static void begin(struct prover *prover, uint64_t address, uint32_t size)
{
	prover->address = address;
	prover->code = bytes_slice(code_map_bytes(&prover->program->code, address), 0, size);
	prover->walked = (struct walked){
		.row_size = UINT32_MAX,
		.steps_left = (int64_t)size * STEPS_PER_BYTE,
		.other_index = SIZE_MAX,
		.other_budget = OTHER_ROWS_BUDGET + (uint64_t)size * STEPS_PER_BYTE,
		.conclusion = { .address = address, .at = address, .size = size },
	};
	if (!prover->code.data || size > LARGEST_ENTRY) {
		check_doubt(prover, prover->code.data ? DOUBT_TOO_LARGE : DOUBT_NO_CODE, 0);
		return;
	}
	ARRAY_RESERVE(&prover->marks, size);
	ARRAY_RESERVE(&prover->junction_at, size);
	memset(prover->marks.items, 0, size);
	prover->junctions.count = 0;
	prover->suspicions.count = 0;
}

static void explore_anew(struct prover *prover, bool is_surely_called)
{
	begin(prover, prover->rows.entry.address, prover->rows.entry.size);
	prover->walked.row_size = 0;
	if (prover->steps)
		prover->steps->count = 0;
	explore_entry(prover, is_surely_called);
}

/* A first row with a frame marks a cold part, unless the code returns as a whole function does. */
static void explore_either_way(struct prover *prover)
{
	const struct walked *walked = &prover->walked;

	explore_entry(prover, false);
	if (walked->is_called || walked->conclusion.standing != STANDING_WRONG)
		return;
	prover->elsewhere = NULL;
	explore_anew(prover, true);
	if (!walked->has_even_return || walked->has_odd_return)
		explore_anew(prover, false);
}

/* Rows for exceptions alone describe a frame, and leave that standing through the epilogue. */
static void classify_rows(const struct prover *prover, struct conclusion *conclusion)
{
	const struct decoder *decoder = prover->abi->decoder;
	const struct unwind_rows *list = &prover->rows.list;
	bool has_frame = false;

	for (size_t i = 0; i < list->rows.count; i++) {
		const struct unwind_row *row = &list->rows.items[i];
		const bool is_as_at_entry =
			row->cfa_register == decoder->dwarf_stack_register &&
			row->cfa_offset ==
				(decoder->link_register == REGISTER_NONE ? WORD_SIZE : 0);

		conclusion->describes_epilogue |= has_frame && is_as_at_entry;
		has_frame |= !is_as_at_entry;
	}
	conclusion->is_wrong_between_calls = conclusion->standing == STANDING_WRONG && has_frame &&
					     !prover->walked.is_wrong_at_call;
}

bool prover_prove(struct prover *prover, size_t index, struct conclusion *conclusion,
		  struct conclusions *elsewhere, struct proof_steps *steps)
{
	const struct table_entry entry = table_entry(prover->table, index);
	const struct unwind_rows *list = &prover->rows.list;
	struct walked *walked = &prover->walked;

	prover->elsewhere = elsewhere;
	prover->steps = steps;
	begin(prover, entry.address, entry.size);
	if (walked->conclusion.standing == STANDING_PROVED) {
		table_load(prover->table, index, &prover->rows);
		table_expand_stubs(prover->table, index, &prover->rows);
		if (list->trouble == UNWIND_DAMAGED)
			return false;
		walked->row_size = 0;
		if (list->trouble)
			check_doubt(prover,
				    list->trouble == UNWIND_TOO_LONG ? DOUBT_TOO_LARGE
								     : DOUBT_OPCODE,
				    0);
		else if (list->rows.count == 0 || list->rows.items[0].address != entry.address)
			check_doubt(prover, DOUBT_NO_ROW, 0);
		else
			explore_either_way(prover);
		if (walked->switches_stacks) {
			walked->conclusion.standing = STANDING_UNDECIDED;
			walked->conclusion.doubt = DOUBT_OTHER_STACK;
		}
		classify_rows(prover, &walked->conclusion);
	}
	*conclusion = walked->conclusion;
	return true;
}

struct conclusion prover_examine(struct prover *prover, uint64_t address, uint32_t size,
				 struct proof_steps *steps)
{
	struct walked *walked = &prover->walked;
	struct path path;

	prover->steps = steps;
	begin(prover, address, size);
	if (walked->conclusion.standing != STANDING_PROVED)
		return walked->conclusion;
	explore_as_called(prover, 0);
	for (uint32_t offset = next_unvisited(prover, 0);
	     offset < size && walked->has_indirect_jump && !walked->switches_differ;
	     offset = next_start(prover, offset)) {
		copy_path(&path, &prover->at_switch);
		start_path(&path, FOOTING_ROW);
		paths_explore(prover, &path, offset);
	}
	if (walked->needs_entry)
		return (struct conclusion){ .address = address,
					    .at = address,
					    .size = size,
					    .standing = STANDING_MISSING };
	return walked->conclusion;
}
