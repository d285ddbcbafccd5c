#include "verify/sweep.h"

enum {
	BELIEVABLE_LENGTH = 64
};

struct cursor {
	const struct program *program;
	struct bytes code;
	uint64_t address; /* of the instruction */
	uint64_t next;
	struct instruction instruction;
	uint64_t pool_start, pool_end; /* the constants ahead that loads have named so far */
};

static struct cursor cursor_at(const struct program *program, uint64_t start, uint64_t limit)
{
	return (struct cursor){
		.program = program,
		.code = bytes_slice(code_map_bytes(&program->code, start), 0, limit - start),
		.next = start,
	};
}

static void skip(struct cursor *cursor, size_t length)
{
	cursor->code =
		bytes_from(cursor->code, length < cursor->code.size ? length : cursor->code.size);
	cursor->next += length;
}

static void note_literal(struct cursor *cursor)
{
	const uint64_t start =
		program_target(cursor->program, &cursor->instruction, cursor->address);
	const uint64_t end = start + cursor->instruction.literal_size;

	if (start - cursor->next >= cursor->code.size)
		return;
	if (cursor->pool_end <= cursor->next || start < cursor->pool_start)
		cursor->pool_start = start;
	if (end > cursor->pool_end)
		cursor->pool_end = end;
}

static bool skip_pool(struct cursor *cursor)
{
	if (cursor->next < cursor->pool_start || cursor->next >= cursor->pool_end)
		return false;
	skip(cursor, cursor->pool_end - cursor->next);
	return true;
}

static bool advance(struct cursor *cursor)
{
	skip_pool(cursor);
	if (cursor->code.size == 0)
		return false;
	cursor->address = cursor->next;
	cursor->program->decoder->decode(cursor->code, &cursor->instruction);
	if (cursor->instruction.flow == FLOW_CALL &&
	    cursor->program->decoder->convention(cursor->code, 0) == CALL_RETPOLINE)
		cursor->instruction.flow = FLOW_BRANCH;
	skip(cursor, cursor->instruction.length);
	if (cursor->instruction.flow == FLOW_LITERAL)
		note_literal(cursor);
	return true;
}

static bool is_call(const struct instruction *instruction)
{
	return instruction->flow == FLOW_CALL || instruction->flow == FLOW_INDIRECT_CALL;
}

static bool is_jump(const struct instruction *instruction)
{
	return instruction->flow == FLOW_JUMP || instruction->flow == FLOW_BRANCH;
}

static uint64_t target_of(const struct cursor *cursor)
{
	return program_target(cursor->program, &cursor->instruction, cursor->address);
}

static bool is_believable(const struct cursor *cursor)
{
	const struct instruction *instruction = &cursor->instruction;

	if (instruction->flow == FLOW_INVALID || instruction->unusual)
		return false;
	if (instruction->flow != FLOW_CALL && !is_jump(instruction))
		return true;

	/* A weak function that is not there is called at 0, and an unreachable block is empty. */
	const uint64_t target = target_of(cursor);
	return target == ADDRESS_ELSEWHERE || target == 0 ||
	       code_map_find(&cursor->program->code, target) ||
	       code_map_find(&cursor->program->code, target - 1);
}

struct sweep sweep_function(const struct program *program, uint64_t start, uint64_t limit)
{
	struct cursor cursor = cursor_at(program, start, limit);
	uint64_t furthest_target = start;
	uint64_t possible_end = start;

	while (advance(&cursor)) {
		const struct instruction *instruction = &cursor.instruction;

		if (!is_believable(&cursor))
			return (struct sweep){ possible_end > start ? possible_end : cursor.address,
					       possible_end > start, false };
		if (is_jump(instruction) && target_of(&cursor) < limit &&
		    target_of(&cursor) > furthest_target)
			furthest_target = target_of(&cursor);
		/* The cases of a switch may lie anywhere after it. */
		if (instruction->flow == FLOW_INDIRECT_JUMP && !instruction->through_slot)
			furthest_target = limit;
		if (instruction_may_go_on(instruction) && !is_call(instruction))
			continue;

		const bool may_end = !is_call(instruction) && furthest_target < cursor.next;
		possible_end = cursor.next;
		skip(&cursor, decoder_skip_padding(program->decoder, cursor.code));
		if (skip_pool(&cursor))
			possible_end = cursor.next;
		if (may_end || cursor.code.size == 0)
			return (struct sweep){ possible_end, true, false };
	}
	return (struct sweep){ limit, true, true };
}

bool sweep_looks_like_code(const struct program *program, uint64_t start, uint64_t limit)
{
	struct cursor cursor = cursor_at(program, start, limit);

	for (unsigned count = 0; count < BELIEVABLE_LENGTH && advance(&cursor); count++) {
		if (!is_believable(&cursor))
			return false;
		if (is_call(&cursor.instruction) || !instruction_may_go_on(&cursor.instruction))
			break;
	}
	return true;
}

/* A call to the next instruction, which takes the return address. */
static bool fetches_own_address(const struct cursor *cursor)
{
	const struct decoder *decoder = cursor->program->decoder;
	struct instruction next;

	if (target_of(cursor) != cursor->next || cursor->code.size == 0)
		return false;
	decoder->decode(cursor->code, &next);
	if (next.effect_count == 0)
		return false;
	return decoder->link_register == REGISTER_NONE
		       ? next.effects[0].kind == EFFECT_LOAD &&
				 next.effects[0].base == decoder->stack_register
		       : next.effects[0].base == decoder->link_register;
}

void sweep_calls(const struct program *program, const struct function *function,
		 void (*visit)(void *context, uint64_t target), void *context)
{
	struct cursor cursor = cursor_at(program, function->address, function_end(function));

	while (advance(&cursor)) {
		if (cursor.instruction.flow == FLOW_CALL && !fetches_own_address(&cursor))
			visit(context, target_of(&cursor));
	}
}
