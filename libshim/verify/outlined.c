#include "verify/outlined.h"

#include "base/text.h"

enum {
	LONGEST_PIECE = 256,
	MOST_NEIGHBOURS = 32,
};

enum shape {
	SHAPE_FUNCTION,
	SHAPE_STRAIGHT,  /* it could be a piece, or a small function */
	SHAPE_DEPENDENT, /* it uses its caller's preserved registers, as no function may */
};

/* The only frame that a piece makes is for the link register alone, around all of it. */
static bool saves_only_link(const struct decoder *decoder, const struct instruction *instruction)
{
	return instruction->effect_count == 2 &&
	       instruction->effects[0].reg == decoder->link_register &&
	       instruction->effects[1].offset == -16;
}

static uint32_t registers_named(const struct instruction *instruction)
{
	uint32_t named = instruction->scrambled;

	for (unsigned i = 0; i < instruction->effect_count; i++)
		named |= register_bit(instruction->effects[i].reg) |
			 register_bit(instruction->effects[i].base);
	return named;
}

static enum shape shape_of(const struct program *program, const struct function *function,
			   bool is_called)
{
	const struct decoder *decoder = program->decoder;
	struct bytes code = program_code_of(program, function);
	uint32_t named = 0;
	bool has_saved_link = false;

	/* A cold part uses its parent's registers too, but nothing calls it. */
	if (function->name || code.size > LONGEST_PIECE ||
	    !(is_called || function_starts_at_entry(function)))
		return SHAPE_FUNCTION;
	for (struct instruction instruction; code.size != 0;
	     code = bytes_from(code, instruction.length)) {
		decoder->decode(code, &instruction);
		if (instruction.flow == FLOW_BRANCH || instruction.flow == FLOW_INVALID ||
		    (instruction_grows_stack(decoder, &instruction) &&
		     !saves_only_link(decoder, &instruction)) ||
		    (instruction.link != REGISTER_NONE && !has_saved_link))
			return SHAPE_FUNCTION;
		has_saved_link |= saves_only_link(decoder, &instruction);
		named |= registers_named(&instruction);
	}
	return named & decoder->callee_saved ? SHAPE_DEPENDENT : SHAPE_STRAIGHT;
}

/* Without names: pieces lie together, and some of them cannot be functions. */
static bool is_among_pieces(const struct program *program, size_t index, int direction,
			    bool is_called)
{
	const struct function_list *list = &program->list;

	for (unsigned count = 0; count < MOST_NEIGHBOURS && index < list->functions.count;
	     count++) {
		const enum shape shape =
			shape_of(program, &list->functions.items[index], is_called && count == 0);

		if (shape != SHAPE_STRAIGHT)
			return shape == SHAPE_DEPENDENT;
		index += (size_t)direction;
	}
	return false;
}

bool outlined_is_at(const struct program *program, uint64_t address, bool is_called)
{
	const struct function *function =
		program->decoder->callee_saved ? function_list_find(&program->list, address) : NULL;

	if (!function || function->address != address)
		return false;
	if (function->name)
		return text_starts_with(function->name, "OUTLINED_FUNCTION_");

	const size_t index = (size_t)(function - program->list.functions.items);
	return is_among_pieces(program, index, 1, is_called) ||
	       is_among_pieces(program, index, -1, is_called);
}
