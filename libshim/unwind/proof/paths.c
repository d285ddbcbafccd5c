#include "unwind/proof/paths.h"

#include <stdlib.h>

#include "base/sorted.h"
#include "base/text.h"
#include "unwind/proof/comparison.h"

enum {
	/* Beyond these an entry is undecided, which keeps time and memory linear. */
	LARGEST_ENTRY = 1 << 26,
	MOST_JUNCTIONS = 1 << 18,
	STEPS_PER_BYTE = 32,
	/* Of rows in other entries, beyond what an entry's own size pays for. */
	OTHER_ROWS_BUDGET = 1024,
	LONGEST_PROBE_LOOP = 32,
};

#define NO_OFFSET UINT32_MAX
#define NO_VERSION UINT32_MAX
#define QUEUED_LAST (UINT32_C(1) << 31)

/* What is noted of each byte of code. */
enum mark {
	MARK_LENGTH = 0x0f, /* of an instruction that starts there and was visited */
	MARK_FROM_ENTRY = 0x10,
	MARK_SUSPECTED = 0x20,
	MARK_JUNCTION = 0x40,
};

struct path {
	struct comparison comparison;
	uint32_t compared; /* the version of the row that `comparison` is for */
	uint32_t previous;
	uint32_t blamed; /* its first wrong row since the last call */
	uint8_t footing;
	bool follows_call; /* and has done nothing since but store and jump */
	struct contents contents;
};

/* The target of a branch, with what holds on all paths to it so far. */
struct junction {
	bool is_queued;
	struct path path;
};

struct prover {
	const struct table *table;
	const struct program *program;
	const struct abi *abi;
	struct entry_rows rows;
	struct entry_rows other_rows; /* of the entry that was last jumped to */

	uint64_t address;
	struct bytes code;
	ARRAY_OF(uint8_t) marks;
	ARRAY_OF(uint32_t) junction_at; /* its index, where there is one */
	ARRAY_OF(struct junction) junctions;
	ARRAY_OF(uint32_t) queue; /* a heap of offsets, lowest first */
	/* Rows that do not fit after a call: either they are wrong, or it does not return. */
	struct conclusions suspicions;
	struct conclusions *elsewhere;
	struct proof_steps *steps;
	struct path at_switch; /* the latest indirect jump, in code without an entry */

	struct walked {
		const struct unwind_row *row; /* NULL without an entry */
		uint32_t row_start;
		uint32_t row_size;
		int64_t steps_left;
		size_t other_index;
		uint64_t other_budget; /* for the weight of entries that are jumped to */
		uint32_t start;        /* of the latest path from a row */
		struct conclusion conclusion;
		bool is_called;
		bool needs_entry;
		bool has_indirect_jump;
		bool switches_differ; /* in their stack pointers */
		bool has_subroutine;
		bool switches_stacks;
		bool is_wrong_at_call;
	} walked;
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

static void copy_path(struct path *to, const struct path *from)
{
	memcpy(to, from, offsetof(struct path, contents) + contents_size(&from->contents));
}

static void enqueue(struct prover *prover, struct junction *junction, uint32_t offset)
{
	size_t i = prover->queue.count;

	if (junction->is_queued)
		return;
	junction->is_queued = true;
	/* Once all jumps back are known, each is followed only as far as the next one's target. */
	if (prover->marks.items[offset] & MARK_LENGTH)
		offset |= QUEUED_LAST;
	ARRAY_PUSH(&prover->queue, offset);
	for (uint32_t *heap = prover->queue.items; i > 0 && heap[(i - 1) / 2] > offset;) {
		heap[i] = heap[(i - 1) / 2];
		i = (i - 1) / 2;
		heap[i] = offset;
	}
}

static uint32_t dequeue(struct prover *prover)
{
	uint32_t *heap = prover->queue.items;
	const uint32_t lowest = heap[0];
	const size_t count = --prover->queue.count;
	size_t i = 0;

	for (size_t child = 1; child < count; i = child, child = 2 * i + 1) {
		child += child + 1 < count && heap[child + 1] < heap[child];
		if (heap[child] >= heap[count])
			break;
		heap[i] = heap[child];
	}
	heap[i] = heap[count];
	return lowest & ~QUEUED_LAST;
}

static void doubt(struct prover *prover, enum doubt cause, uint32_t offset)
{
	struct conclusion *conclusion = &prover->walked.conclusion;

	if (conclusion->standing != STANDING_PROVED)
		return;
	conclusion->standing = STANDING_UNDECIDED;
	conclusion->doubt = (uint8_t)cause;
	conclusion->at = prover->address + offset;
}

static struct conclusion accusation(const struct prover *prover, const struct entry_rows *rows,
				    const struct unwind_row *row, const struct path *path,
				    uint64_t at)
{
	return (struct conclusion){
		.address = rows->entry.address,
		.size = rows->entry.size,
		.at = at,
		.previous = path->previous == NO_OFFSET ? at : prover->address + path->previous,
		.difference = compare_column(prover->abi, rows, row, &path->contents,
					     path->comparison.column),
		.standing = STANDING_WRONG,
		.footing = path->footing,
	};
}

/* The first wrong row on a path from the entry is the one to mend first. */
static void blame(struct prover *prover, struct path *path, uint32_t offset)
{
	struct walked *walked = &prover->walked;
	struct conclusion *conclusion = &walked->conclusion;
	const uint64_t at = prover->address + offset;

	if (path->blamed == NO_OFFSET)
		path->blamed = offset;
	if (path->footing == FOOTING_STRAY) {
		doubt(prover, DOUBT_UNPROVEN_PATH, offset);
		return;
	}
	if (conclusion->standing == STANDING_WRONG &&
	    (path->footing == FOOTING_ROW || at >= conclusion->at || path->blamed != offset))
		return;
	*conclusion = accusation(prover, &prover->rows, walked->row, path, at);
	/* Whether or not the call before the path's start returns, a row is wrong. */
	for (size_t i = 0; path->footing == FOOTING_ROW && i < prover->suspicions.count; i++) {
		const struct conclusion *suspicion = &prover->suspicions.items[i];

		if (suspicion->at == prover->address + walked->start &&
		    suspicion->difference.column == path->comparison.column)
			*conclusion = *suspicion;
	}
}

static const struct unwind_row *row_at(const struct entry_rows *rows, uint64_t address)
{
	const size_t count = COUNT_BELOW(&rows->list.rows, address + 1);

	return &rows->list.rows.items[count ? count - 1 : 0];
}

static void find_row(struct prover *prover, uint32_t offset)
{
	struct walked *walked = &prover->walked;
	const struct unwind_rows *list = &prover->rows.list;

	walked->row = row_at(&prover->rows, prover->address + offset);
	walked->row_start = (uint32_t)(walked->row->address - prover->address);
	walked->row_size = walked->row + 1 < list->rows.items + list->rows.count
				   ? (uint32_t)(walked->row[1].address - walked->row->address)
				   : UINT32_MAX - walked->row_start;
}

static inline void follow_rows(struct prover *prover, uint32_t offset)
{
	if (offset - prover->walked.row_start >= prover->walked.row_size)
		find_row(prover, offset);
}

/* Brings the path's comparison up to date, and returns whether the row holds. */
static inline bool holds(struct prover *prover, struct path *path, uint32_t offset)
{
	struct walked *walked = &prover->walked;

	follow_rows(prover, offset);
	if (walked->row && path->compared != walked->row->version) {
		path->comparison =
			compare_row(prover->abi, &prover->rows, walked->row, &path->contents);
		path->compared = walked->row->version;
	}
	return !path->comparison.is_wrong && !path->comparison.doubt;
}

static void assume(struct prover *prover, struct path *path, uint32_t offset)
{
	find_row(prover, offset);
	assume_row(prover->abi, &prover->rows, prover->walked.row, &path->contents);
	path->compared = NO_VERSION;
}

/*
 * Nothing says which calls return. If the code after one has a row that does not fit, that code is
 * left for later. So a row can shorten a path from the entry, and can never lengthen it.
 */
static void suspect(struct prover *prover, const struct path *path, uint32_t offset)
{
	if (!path->comparison.is_wrong || (prover->marks.items[offset] & MARK_SUSPECTED))
		return;
	prover->marks.items[offset] |= MARK_SUSPECTED;
	ARRAY_PUSH(&prover->suspicions, accusation(prover, &prover->rows, prover->walked.row, path,
						   prover->address + offset));
}

static bool is_on_other_stack(const struct prover *prover, const struct path *path)
{
	return path->footing < FOOTING_ROW &&
	       term_is_fresh(path->contents.terms[prover->abi->decoder->stack_register],
			     FRESH_FOREIGN);
}

/* For a row that does not hold. Returns whether the path can go on. */
static bool object(struct prover *prover, struct path *path, uint32_t offset)
{
	if (path->follows_call) {
		suspect(prover, path, offset);
		return false;
	}
	/* The row that the path started from said less than this one does. */
	if (path->comparison.doubt == DOUBT_UNFOLLOWED && path->footing >= FOOTING_ROW) {
		assume(prover, path, offset);
		if (holds(prover, path, offset))
			return true;
	}
	prover->walked.switches_stacks |= path->comparison.doubt == DOUBT_OTHER_STACK ||
					  (path->comparison.doubt && path->blamed != NO_OFFSET &&
					   is_on_other_stack(prover, path));
	if (path->comparison.is_wrong)
		blame(prover, path, offset);
	else
		doubt(prover, path->comparison.doubt, offset);
	return path->comparison.is_wrong;
}

static void trace(struct prover *prover, const struct path *path, uint32_t offset)
{
	const unsigned columns[SHOWN_COLUMNS] = { COLUMN_CFA, COLUMN_RETURN,
						  prover->abi->decoder->frame_register };
	const struct unwind_row *row = prover->walked.row;
	struct proof_step step = {
		.address = prover->address + offset,
		.standing = path->comparison.is_wrong ? STANDING_WRONG
			    : path->comparison.doubt  ? STANDING_UNDECIDED
						      : STANDING_PROVED,
		.footing = path->footing,
	};

	for (size_t i = 0; i < SHOWN_COLUMNS; i++)
		step.columns[i] = row ? compare_column(prover->abi, &prover->rows, row,
						       &path->contents, columns[i])
				      : locate_column(prover->abi, &path->contents, columns[i]);
	if (path->comparison.is_wrong)
		step.difference = compare_column(prover->abi, &prover->rows, row, &path->contents,
						 path->comparison.column);
	ARRAY_PUSH(prover->steps, step);
}

static inline bool check(struct prover *prover, struct path *path, uint32_t offset)
{
	const bool goes_on = holds(prover, path, offset) || object(prover, path, offset);

	if (prover->steps && (goes_on || !path->follows_call))
		trace(prover, path, offset);
	return goes_on;
}

static struct junction *junction_at(const struct prover *prover, uint32_t offset)
{
	return prover->marks.items[offset] & MARK_JUNCTION
		       ? &prover->junctions.items[prover->junction_at.items[offset]]
		       : NULL;
}

static void add_junction(struct prover *prover, const struct path *path, uint32_t offset)
{
	if (prover->junctions.count == MOST_JUNCTIONS) {
		doubt(prover, DOUBT_TOO_LARGE, offset);
		return;
	}
	ARRAY_RESERVE(&prover->junctions, prover->junctions.count + 1);

	struct junction *junction = &prover->junctions.items[prover->junctions.count++];
	prover->junction_at.items[offset] = (uint32_t)prover->junctions.count - 1;
	prover->marks.items[offset] |= MARK_JUNCTION;
	junction->is_queued = false;
	copy_path(&junction->path, path);
	contents_forget_small_constants(&junction->path.contents);
	enqueue(prover, junction, offset);
}

/* What a row led to must not change what paths from the entry have found. */
static bool is_finished(const struct prover *prover, const struct path *path, uint32_t offset)
{
	return path->footing >= FOOTING_ROW && (prover->marks.items[offset] & MARK_FROM_ENTRY);
}

static void arrive(struct prover *prover, const struct path *path, uint32_t offset)
{
	struct junction *junction = junction_at(prover, offset);

	if (!junction && !is_finished(prover, path, offset)) {
		add_junction(prover, path, offset);
		return;
	}

	/* A merge would hide on which path the row is wrong. */
	struct path copy;
	if (prover->walked.row) {
		follow_rows(prover, offset);
		if (path->compared != prover->walked.row->version || path->comparison.is_wrong) {
			copy_path(&copy, path);
			path = &copy;
			if (!check(prover, &copy, offset))
				return;
		}
	}
	if (is_finished(prover, path, offset))
		return;
	if (path->footing > junction->path.footing)
		junction->path.footing = path->footing;
	junction->path.follows_call |= path->follows_call;
	if (contents_merge(&junction->path.contents, &path->contents, prover->abi, offset)) {
		junction->path.compared = NO_VERSION;
		enqueue(prover, junction, offset);
	}
}

/* A call does not return if the code after it is reached with another stack pointer. */
static bool comes_back(struct prover *prover, const struct path *path, uint32_t next)
{
	const struct decoder *decoder = prover->abi->decoder;
	const uint32_t offset =
		next + (uint32_t)decoder_skip_padding(decoder, bytes_from(prover->code, next));

	if (offset >= prover->code.size)
		return false;

	const struct junction *junction = junction_at(prover, offset);
	const struct term ours = path->contents.terms[decoder->stack_register];
	const struct term theirs =
		junction ? junction->path.contents.terms[decoder->stack_register] : ours;
	if (ours.base == theirs.base && ours.offset != theirs.offset)
		return false;
	/* A path whose rows are wrong already cannot tell one more misfit from the rest. */
	follow_rows(prover, offset);
	return !path->comparison.is_wrong || prover->walked.row->version == path->compared;
}

static void note_changes(struct path *path, uint64_t changed)
{
	path->follows_call &= changed == 0;
	if (changed & path->comparison.watched)
		path->compared = NO_VERSION;
}

/* Whatever is below it, the callee's unwinder uses the row of the call itself. */
static bool follow_call(struct prover *prover, struct path *path,
			const struct instruction *instruction, uint32_t offset)
{
	const struct decoder *decoder = prover->abi->decoder;
	const bool held = !path->comparison.is_wrong;

	note_changes(path, contents_call(&path->contents, prover->abi, instruction->link));
	/* Only helpers that make a frame for their caller use another link register. */
	if (instruction->link != decoder->link_register &&
	    decoder->convention(prover->code, offset) != CALL_TLS_DESCRIPTOR) {
		contents_set(&path->contents, decoder->stack_register,
			     term_fresh(offset, FRESH_UNFOLLOWED));
		path->compared = NO_VERSION;
	}
	if (!holds(prover, path, offset)) {
		if (!object(prover, path, offset))
			return false;
		if (held && prover->walked.conclusion.at == prover->address + offset)
			prover->walked.conclusion.is_in_call = true;
	}
	prover->walked.is_wrong_at_call |=
		path->comparison.is_wrong && path->footing != FOOTING_STRAY;
	path->blamed = path->comparison.is_wrong ? offset : NO_OFFSET;
	path->follows_call = !path->comparison.is_wrong;
	if (path->footing == FOOTING_ENTRY)
		path->footing = FOOTING_AFTER_CALL;
	return comes_back(prover, path, offset + instruction->length);
}

/* A return says where the CFA is, whatever came before. */
static void check_return_alone(struct prover *prover, const struct path *path, uint32_t offset)
{
	struct path returning;

	copy_path(&returning, path);
	contents_enter(&returning.contents, prover->abi);
	returning.contents.lost = ~(returning.contents.kept | returning.contents.known);
	returning.compared = NO_VERSION;
	if (holds(prover, &returning, offset) || returning.comparison.column != COLUMN_CFA ||
	    !returning.comparison.is_wrong)
		return;
	if (prover->walked.has_subroutine)
		returning.footing = FOOTING_STRAY;
	blame(prover, &returning, offset);
}

static void leave(struct prover *prover, const struct path *path, enum flow flow, uint32_t offset)
{
	struct walked *walked = &prover->walked;
	struct conclusion *conclusion = &walked->conclusion;
	const struct term stack = path->contents.terms[prover->abi->decoder->stack_register];

	walked->switches_stacks |=
		flow != FLOW_JUMP && path->comparison.is_wrong && is_on_other_stack(prover, path);
	/* It takes more off the stack than the row that it started from knew of. */
	if (path->footing >= FOOTING_ROW && stack.base == TERM_CFA && stack.offset > 0)
		doubt(prover, DOUBT_UNPROVEN_PATH, offset);
	if (flow == FLOW_INDIRECT_JUMP || !walked->row ||
	    contents_are_balanced(&path->contents, prover->abi))
		return;
	if (path->footing >= FOOTING_ROW) {
		if (flow == FLOW_RETURN && !path->comparison.is_wrong)
			check_return_alone(prover, path, offset);
	} else if (stack.base == TERM_CFA && conclusion->standing == STANDING_WRONG &&
		   (conclusion->footing == FOOTING_AFTER_CALL || stack.offset > 0) &&
		   conclusion->at == prover->address + path->blamed && !walked->is_wrong_at_call) {
		/* No program survives this. A call does not return, or the code is an outlined
		 * tail. */
		conclusion->standing = STANDING_UNDECIDED;
		conclusion->doubt = DOUBT_UNPROVEN_PATH;
	}
}

static bool is_part_of(const struct function *part, const struct function *whole)
{
	const char *suffix =
		part->name && whole && whole->name ? text_after(part->name, whole->name) : NULL;

	return suffix && suffix[0] == '.';
}

/* The row at the target of a jump into another entry must fit the path too. */
static void check_elsewhere(struct prover *prover, const struct path *path,
			    const struct function *to, uint64_t target)
{
	const struct table *table = prover->table;
	const size_t index = table_find(table, target);

	if (index == table_count(table))
		return;
	if (index != prover->walked.other_index) {
		const struct table_entry entry = table_entry(table, index);

		if (entry.weight > prover->walked.other_budget || entry.is_signal_frame)
			return;
		prover->walked.other_budget -= entry.weight;
		prover->walked.other_index = index;
		table_load(table, index, &prover->other_rows);
	}
	if (prover->other_rows.list.rows.count == 0)
		return;

	const struct unwind_row *row = row_at(&prover->other_rows, target);
	struct path copy;
	copy_path(&copy, path);
	copy.comparison = compare_row(prover->abi, &prover->other_rows, row, &path->contents);
	if (!copy.comparison.is_wrong)
		return;

	struct conclusion conclusion = accusation(prover, &prover->other_rows, row, &copy, target);
	/* A cold part that is empty lies at the start of the next, which is another function's. */
	if (target == conclusion.address &&
	    !is_part_of(to, function_list_find(&prover->program->list, prover->address))) {
		conclusion.standing = STANDING_UNDECIDED;
		conclusion.doubt = DOUBT_UNPROVEN_PATH;
	}
	ARRAY_PUSH(prover->elsewhere, conclusion);
}

static void go_to(struct prover *prover, const struct path *path, uint64_t target, uint32_t offset)
{
	if (target - prover->address < prover->code.size) {
		arrive(prover, path, (uint32_t)(target - prover->address));
		return;
	}

	/* An unreachable block is empty, so a jump to it may lead to the end. */
	const struct function *to = function_list_find(&prover->program->list, target);
	if (target == prover->address + prover->code.size || !prover->walked.row)
		return;
	if (!to || (to->flags & FUNCTION_PLT) ||
	    (to->address == target && function_starts_at_entry(to) &&
	     !function_is_cold_by_name(to)))
		leave(prover, path, FLOW_JUMP, offset);
	else if (prover->elsewhere && prover->walked.is_called && path->footing != FOOTING_STRAY &&
		 !path->comparison.is_wrong)
		check_elsewhere(prover, path, to, target);
}

/* A loop that touches each page of a large frame ends where the stack pointer meets a limit. */
static void end_probe_loop(const struct prover *prover, struct path *path, uint32_t offset)
{
	const struct term limit =
		contents_get(&path->contents,
			     refine_loop_limit(prover->program->image->arch, prover->code, offset));

	if (term_is_stack(limit)) {
		contents_set(&path->contents, prover->abi->decoder->stack_register, limit);
		path->compared = NO_VERSION;
	}
}

static void mark_as_data(struct prover *prover, uint64_t address, unsigned size)
{
	for (uint64_t offset = address - prover->address;
	     offset < prover->code.size && size-- > 0 &&
	     !(prover->marks.items[offset] & MARK_LENGTH);
	     offset++)
		prover->marks.items[offset] |= 1;
}

/* Applies the instruction that starts `code` at `start`, as if it lay at `offset`. */
static inline void apply(struct prover *prover, struct path *path, struct instruction *instruction,
			 struct bytes code, uint32_t start, uint32_t offset)
{
	struct refinement refinement;

	refine(prover->program->image->arch, code, start, instruction, &refinement);

	const uint64_t changed =
		contents_apply(&path->contents, prover->abi, instruction, &refinement, offset);
	prover->walked.needs_entry |= changed >> prover->abi->decoder->stack_register & 1;
	note_changes(path, changed);
}

/* A call to the next instruction only fetches its address. */
static void fetch_address(const struct decoder *decoder, struct instruction *call)
{
	call->flow = FLOW_NEXT;
	call->scrambled |= register_bit(call->link);
	if (call->link == REGISTER_NONE) {
		instruction_add(call, EFFECT_STORE, REGISTER_TEMPORARY, decoder->stack_register,
				-WORD_SIZE);
		instruction_add(call, EFFECT_ADD_CONSTANT, decoder->stack_register,
				decoder->stack_register, -WORD_SIZE);
	}
}

static void note_switch(struct prover *prover, const struct path *path)
{
	const unsigned stack = prover->abi->decoder->stack_register;
	struct walked *walked = &prover->walked;

	if (!walked->row) {
		walked->switches_differ |= walked->has_indirect_jump &&
					   !term_equal(prover->at_switch.contents.terms[stack],
						       path->contents.terms[stack]);
		if (walked->has_indirect_jump)
			contents_merge(&prover->at_switch.contents, &path->contents, prover->abi,
				       0);
		else
			copy_path(&prover->at_switch, path);
	}
	walked->has_indirect_jump = true;
}

/* For an instruction that may do more than go on. Returns whether the path reaches the next. */
static bool follow_flow(struct prover *prover, struct path *path, struct instruction *instruction,
			uint32_t offset)
{
	const uint64_t address = prover->address + offset;
	const uint64_t target = program_target(prover->program, instruction, address);
	const uint64_t target_offset = target - prover->address;
	struct instruction moved;

	switch ((enum flow)instruction->flow) {
	case FLOW_LITERAL:
		mark_as_data(prover, target, instruction->literal_size);
		return true;
	case FLOW_JUMP:
		if (target_offset >= prover->code.size &&
		    program_veneer(prover->program, address, target, &moved)) {
			apply(prover, path, &moved, code_map_bytes(&prover->program->code, target),
			      0, offset);
			return true;
		}
		go_to(prover, path, target, offset);
		return false;
	case FLOW_BRANCH:
		path->follows_call = false;
		go_to(prover, path, target, offset);
		if (address - target < LONGEST_PROBE_LOOP)
			end_probe_loop(prover, path, offset);
		return true;
	case FLOW_CALL:
		if (target_offset < prover->code.size && target == address + instruction->length) {
			fetch_address(prover->abi->decoder, instruction);
			apply(prover, path, instruction, prover->code, offset, offset);
			return true;
		}
		prover->walked.has_subroutine |=
			target_offset != 0 && target_offset < prover->code.size;
		/* fall through */
	case FLOW_INDIRECT_CALL:
		prover->walked.needs_entry = true;
		return follow_call(prover, path, instruction, offset);
	case FLOW_INDIRECT_JUMP:
		if (!instruction->through_slot)
			note_switch(prover, path);
		/* fall through */
	case FLOW_RETURN:
		leave(prover, path, instruction->flow, offset);
		return false;
	case FLOW_NEXT:
	case FLOW_TRAP:
	case FLOW_INVALID:
		break;
	}
	return false;
}

static void follow(struct prover *prover, struct path *path, uint32_t offset)
{
	const struct decoder *decoder = prover->abi->decoder;
	const uint8_t mark = path->footing < FOOTING_ROW ? MARK_FROM_ENTRY : 0;
	struct instruction instruction;

	for (;;) {
		if (--prover->walked.steps_left < 0) {
			doubt(prover, DOUBT_TOO_LARGE, offset);
			return;
		}
		decoder->decode(bytes_from(prover->code, offset), &instruction);
		if (instruction.flow == FLOW_INVALID) {
			doubt(prover, DOUBT_UNDECODABLE, offset);
			return;
		}
		if (instruction.unusual && path->footing == FOOTING_ROW)
			path->footing = FOOTING_STRAY;
		if (!check(prover, path, offset))
			return;
		prover->marks.items[offset] =
			(prover->marks.items[offset] & (uint8_t)~MARK_LENGTH) | mark |
			instruction.length;
		apply(prover, path, &instruction, prover->code, offset, offset);
		path->previous = offset;
		if (instruction.flow != FLOW_NEXT &&
		    !follow_flow(prover, path, &instruction, offset))
			return;
		offset += instruction.length;
		if (offset >= prover->code.size)
			return;
		if (junction_at(prover, offset) || is_finished(prover, path, offset)) {
			arrive(prover, path, offset);
			return;
		}
	}
}

/* Follows `path` from `offset`, and then all that it leads to. */
static void explore(struct prover *prover, struct path *path, uint32_t offset)
{
	follow(prover, path, offset);
	while (prover->queue.count != 0) {
		offset = dequeue(prover);

		struct junction *junction = junction_at(prover, offset);
		junction->is_queued = false;
		copy_path(path, &junction->path);
		follow(prover, path, offset);
	}
}

static void start_path(struct path *path, enum footing footing)
{
	path->comparison = (struct comparison){ 0 };
	path->compared = NO_VERSION;
	path->previous = path->blamed = NO_OFFSET;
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
	assume(prover, &path, offset);
	explore(prover, &path, offset);
}

static void explore_as_called(struct prover *prover, uint32_t offset)
{
	struct path path;

	start_path(&path, FOOTING_ENTRY);
	contents_enter(&path.contents, prover->abi);
	explore(prover, &path, offset);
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
	return holds(prover, &path, padding < prover->code.size ? (uint32_t)padding : 0);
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
	explore(prover, &path, 1);
	return true;
}

static void explore_entry(struct prover *prover)
{
	const struct table_entry *entry = &prover->rows.entry;
	const struct function *function =
		function_list_find(&prover->program->list, entry->address);
	const bool is_plt = function && (function->flags & FUNCTION_PLT);

	if (entry->is_signal_frame && explore_signal_return(prover))
		return;

	const bool is_called = !entry->is_signal_frame && starts_as_called(prover, function);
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
		doubt(prover, prover->code.data ? DOUBT_TOO_LARGE : DOUBT_NO_CODE, 0);
		return;
	}
	ARRAY_RESERVE(&prover->marks, size);
	ARRAY_RESERVE(&prover->junction_at, size);
	memset(prover->marks.items, 0, size);
	prover->junctions.count = 0;
	prover->suspicions.count = 0;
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
		if (list->trouble == UNWIND_DAMAGED)
			return false;
		walked->row_size = 0;
		if (list->trouble)
			doubt(prover,
			      list->trouble == UNWIND_TOO_LONG ? DOUBT_TOO_LARGE : DOUBT_OPCODE, 0);
		else if (list->rows.count == 0 || list->rows.items[0].address != entry.address)
			doubt(prover, DOUBT_NO_ROW, 0);
		else
			explore_entry(prover);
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
		explore(prover, &path, offset);
	}
	if (walked->needs_entry)
		return (struct conclusion){ .address = address,
					    .at = address,
					    .size = size,
					    .standing = STANDING_MISSING };
	return walked->conclusion;
}
