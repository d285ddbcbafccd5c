#include "unwind/proof/paths.h"

#include "unwind/proof/checks.h"
#include "unwind/proof/junctions.h"

enum {
	LONGEST_PROBE_LOOP = 32
};

/* What a row led to must not change what paths from the entry have found. */
static bool is_finished(const struct prover *prover, const struct path *path, uint32_t offset)
{
	return path->footing >= FOOTING_ROW && (prover->marks.items[offset] & MARK_FROM_ENTRY);
}

static void arrive(struct prover *prover, const struct path *path, uint32_t offset)
{
	struct junction *junction = junction_at(prover, offset);

	/* A merge would hide on which path the row is wrong. */
	struct path copy;
	if (prover->walked.row &&
	    (junction || path->follows_call || is_finished(prover, path, offset))) {
		check_follow_rows(prover, offset);
		if (path->compared != prover->walked.row->version || path->comparison.is_wrong) {
			copy_path(&copy, path);
			path = &copy;
			if (!check_row(prover, &copy, offset))
				return;
		}
	}
	if (is_finished(prover, path, offset))
		return;
	if (!junction) {
		junction_add(prover, path, offset);
		return;
	}
	if (path->footing > junction->path.footing)
		junction->path.footing = path->footing;
	junction->path.follows_call |= path->follows_call;
	if (contents_merge(&junction->path.contents, &path->contents, prover->abi, offset)) {
		junction->path.compared = NO_VERSION;
		junction_enqueue(prover, junction, offset);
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
	check_follow_rows(prover, offset);
	return !path->comparison.is_wrong || prover->walked.row->version == path->compared;
}

static void note_changes(struct path *path, uint64_t changed)
{
	path->follows_call &= (changed & ~STORED_BIT) == 0;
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
	if (!check_holds(prover, path, offset)) {
		if (!check_object(prover, path, offset))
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
		check_exit(prover, path, FLOW_JUMP, offset);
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

	contents_set(&path->contents, prover->abi->decoder->stack_register,
		     term_is_stack(limit) ? limit : term_fresh(offset, FRESH_UNFOLLOWED));
	path->compared = NO_VERSION;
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
	const struct term *stack = &path->contents.terms[prover->abi->decoder->stack_register];
	const int32_t height = stack->offset;
	struct refinement refinement;

	refine(prover->program->image->arch, code, start, instruction, &refinement);

	const uint64_t changed =
		contents_apply(&path->contents, prover->abi, instruction, &refinement, offset);
	if (changed >> prover->abi->decoder->stack_register & 1) {
		prover->walked.needs_entry = true;
		path->grew_at = stack->offset < height ? offset : NO_OFFSET;
	}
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
		if (address - target < LONGEST_PROBE_LOOP && target_offset <= path->grew_at &&
		    path->grew_at < offset)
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
		check_exit(prover, path, instruction->flow, offset);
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
			check_doubt(prover, DOUBT_TOO_LARGE, offset);
			return;
		}
		decoder->decode(bytes_from(prover->code, offset), &instruction);
		if (instruction.flow == FLOW_INVALID) {
			check_doubt(prover, DOUBT_UNDECODABLE, offset);
			return;
		}
		if (instruction.unusual && path->footing == FOOTING_ROW)
			path->footing = FOOTING_STRAY;
		if (!check_row(prover, path, offset))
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

void paths_explore(struct prover *prover, struct path *path, uint32_t offset)
{
	follow(prover, path, offset);
	while (prover->queue.count != 0) {
		offset = junction_dequeue(prover);

		struct junction *junction = junction_at(prover, offset);
		junction->is_queued = false;
		copy_path(path, &junction->path);
		follow(prover, path, offset);
	}
}
