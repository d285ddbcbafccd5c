#include "verify/wrong_code.h"

#include <stdlib.h>

#include "base/sorted.h"
#include "decode/operands.h"

enum {
	NOWHERE = -1,
	LONGEST_EPILOGUE = 16,
};

/* What the frame register holds. */
enum holding {
	HOLDS_CALLERS,
	HOLDS_FRAME,
	HOLDS_OTHER,
	HOLDS_POPPED, /* from the stack: an epilogue's work, unless something relies on it */
};

/* The saves of one run without a branch, in which a setjmp would make them all. */
struct context_save {
	uint64_t labels;       /* registers that hold `label` */
	uint64_t stack_copies; /* and those that hold the stack pointer */
	uint64_t label;        /* an offset in this function */
	uint64_t saved_label;
	uint32_t saved_last; /* where the label or the stack pointer was last saved */
	bool has_stack;
};

/* Offsets are from the function's start. */
struct path {
	uint32_t offset;
	enum holding holding;

	/* Where assembly keeps the frame's address meanwhile. */
	uint64_t copies; /* registers */
	bool is_in_memory, is_in_vector;
	int64_t saved_at; /* from the stack pointer, or OFFSET_UNKNOWN */
	int64_t shift;    /* of the frame register, if constants alone have changed it */

	/* Since the last change. */
	enum harm harm;
	uint32_t changed_at;
	int64_t first_use; /* or NOWHERE */
	int32_t negative_offset;
	unsigned reads;

	struct context_save save;
	bool has_called, has_branched, has_entered_kernel;
	bool is_new_thread;
};

/* An access below the frame register, by assembly that has borrowed it and puts it back. */
struct borrowed_use {
	uint64_t offset;
	uint32_t changed_at;
};

struct search {
	const struct program *program;
	const struct decoder *decoder;
	const struct function *function;
	struct bytes code;
	const struct finding *finding;
	enum harm harm;
	uint32_t harm_at;
	uint64_t added_to_stack, added_to_frame; /* registers */
	bool is_violation;
	bool has_dynamic_stack; /* then it has a frame whatever the flags */
	uint8_t *visits;        /* for each byte, a bit for each state that has been there */
	ARRAY_OF(struct path) paths;
	struct path at_switch;        /* for the code that no path reaches */
	ARRAY_OF(uint64_t) variables; /* offsets that are used while the frame is whole */
	ARRAY_OF(struct borrowed_use) borrowed_uses;
};

static uint64_t bit(unsigned reg)
{
	return reg == REGISTER_NONE ? 0 : UINT64_C(1) << reg;
}

static bool is_changed(const struct path *path)
{
	return path->holding >= HOLDS_OTHER;
}

static bool is_saved(const struct path *path)
{
	return path->copies || path->is_in_memory || path->is_in_vector || path->shift;
}

static void conclude(struct search *search, enum harm harm, uint32_t offset)
{
	/* The analysis knows the prologues that this takes for a change. */
	if (search->harm || (harm == HARM_CHANGES_FRAME && !search->is_violation))
		return;
	search->harm = harm;
	search->harm_at = offset;
}

static void change(struct path *path, enum holding holding, enum harm harm)
{
	if (!is_changed(path)) {
		path->harm = harm;
		path->changed_at = path->offset;
	}
	path->holding = holding;
}

static void put_back(struct search *search, struct path *path)
{
	/* If nothing else reads the register, the assembly set it for this very access. */
	if (is_changed(path) && path->negative_offset && path->reads > 1)
		ARRAY_PUSH(
			&search->borrowed_uses,
			(struct borrowed_use){ (uint32_t)path->negative_offset, path->changed_at });
	*path = (struct path){ .offset = path->offset,
			       .holding = HOLDS_FRAME,
			       .first_use = NOWHERE,
			       .has_called = path->has_called,
			       .has_branched = path->has_branched };
}

/*
 * A compiler reads the register itself, or the record, only for __builtin_frame_address(), and
 * that makes a frame without the flags too.
 */
static void note_read(struct search *search, struct path *path, int32_t offset)
{
	const bool is_negative = offset < 0 && offset != OFFSET_UNKNOWN;

	if (path->holding == HOLDS_FRAME && is_negative)
		ARRAY_PUSH(&search->variables, (uint32_t)offset);
	if (!is_changed(path))
		return;
	path->reads++;
	if (offset == 0 && search->decoder->record_offset == 0)
		return;
	if (!is_saved(path))
		conclude(search, path->harm, path->changed_at);
	path->first_use = path->first_use == NOWHERE ? path->offset : path->first_use;
	path->negative_offset = is_negative ? offset : path->negative_offset;
}

static bool loads_saved_frame(const struct search *search, const struct path *path,
			      const struct effect *load)
{
	if (path->saved_at == OFFSET_UNKNOWN)
		return path->is_in_memory && is_changed(path);
	return path->is_in_memory && load->base == search->decoder->stack_register &&
	       load->offset == path->saved_at;
}

static void write_frame(struct search *search, struct path *path, const struct effect *effect)
{
	const struct decoder *decoder = search->decoder;
	const bool is_load = effect->kind == EFFECT_LOAD;
	const bool is_move = effect->kind == EFFECT_ADD_CONSTANT;
	const bool from_stack = effect->base == decoder->stack_register;
	const bool only_shifts = is_move && effect->base == decoder->frame_register &&
				 (path->shift || path->holding == HOLDS_FRAME);

	/* The child of an inline `clone` marks the bottom of its stack, and never comes back. */
	path->is_new_thread |=
		path->has_entered_kernel && effect->kind == EFFECT_CONSTANT && effect->offset == 0;
	path->shift = only_shifts ? path->shift + effect->offset : 0;
	if ((!is_load && from_stack && path->holding != HOLDS_FRAME) ||
	    (is_move && (path->copies & bit(effect->base))) || (only_shifts && path->shift == 0) ||
	    (is_load && loads_saved_frame(search, path, effect)))
		put_back(search, path);
	else if (path->holding != HOLDS_CALLERS)
		change(path, is_load && from_stack ? HOLDS_POPPED : HOLDS_OTHER,
		       HARM_CHANGES_FRAME);
}

static void write_stack(struct search *search, struct path *path, const struct effect *effect)
{
	const bool is_step = effect->kind == EFFECT_ADD_CONSTANT &&
			     effect->base == search->decoder->stack_register;

	search->has_dynamic_stack |= effect->kind == EFFECT_ADD || effect->kind == EFFECT_SUBTRACT;
	if (effect->base == search->decoder->frame_register && effect->kind != EFFECT_LOAD)
		note_read(search, path, OFFSET_UNKNOWN);
	if (path->saved_at != OFFSET_UNKNOWN)
		path->saved_at = is_step ? path->saved_at - effect->offset : OFFSET_UNKNOWN;
}

static void store(const struct search *search, struct path *path, const struct effect *effect)
{
	const struct decoder *decoder = search->decoder;
	const bool to_stack = effect->base == decoder->stack_register;
	const uint64_t frames =
		path->copies | (path->holding == HOLDS_FRAME ? bit(decoder->frame_register) : 0);

	if (frames & bit(effect->reg)) {
		path->is_in_memory = true;
		path->saved_at = to_stack ? effect->offset : OFFSET_UNKNOWN;
	}

	const bool is_label = path->save.labels & bit(effect->reg);
	const bool is_stack =
		((path->save.stack_copies | bit(decoder->stack_register)) & bit(effect->reg)) &&
		!to_stack && effect->base != decoder->frame_register;

	path->save.saved_label = is_label ? path->save.label : path->save.saved_label;
	path->save.has_stack |= is_stack;
	path->save.saved_last = is_label || is_stack ? path->offset : path->save.saved_last;
}

static void set_bit(uint64_t *mask, unsigned reg, bool value)
{
	*mask = (*mask & ~bit(reg)) | (value ? bit(reg) : 0);
}

static void write_other(struct search *search, struct path *path, const struct effect *effect)
{
	const struct decoder *decoder = search->decoder;
	const bool adds = effect->kind == EFFECT_ADD_CONSTANT;
	const bool copies = adds && effect->offset == 0;
	const bool from_frame = effect->base == decoder->frame_register;

	if (effect->kind < EFFECT_LOAD && (from_frame || effect->index == decoder->frame_register))
		note_read(search, path, adds ? effect->offset : OFFSET_UNKNOWN);
	set_bit(&path->copies, effect->reg,
		copies && (from_frame ? path->holding == HOLDS_FRAME
				      : path->copies & bit(effect->base)));
	set_bit(&path->save.stack_copies, effect->reg,
		copies && effect->base == decoder->stack_register);

	const bool from_label = adds && (path->save.labels & bit(effect->base));
	set_bit(&path->save.labels, effect->reg, from_label);
	path->save.label += from_label ? (uint64_t)effect->offset : 0;
}

/* The instruction points the registers at `distance` from itself, unless it is relocated. */
static void note_address(const struct search *search, struct path *path,
			 struct instruction instruction, uint64_t registers, int32_t distance)
{
	const uint64_t start = search->function->address;

	instruction.displacement = distance;

	const uint64_t label =
		program_target(search->program, &instruction, start + path->offset) - start;
	if (label < search->code.size) {
		path->save.labels = registers;
		path->save.label = label;
	}
}

static void note_addition(struct search *search, unsigned reg, uint64_t sources)
{
	if (reg == search->decoder->stack_register)
		search->added_to_stack |= sources & ~bit(reg);
	if (reg == search->decoder->frame_register)
		search->added_to_frame |= sources & ~bit(reg);
}

static void apply(struct search *search, struct path *path, const struct instruction *instruction)
{
	const struct decoder *decoder = search->decoder;
	const uint32_t frame = register_bit(decoder->frame_register);
	const struct operands operands =
		operands_of(search->program->image->arch,
			    bytes_slice(search->code, path->offset, instruction->length));
	const bool is_lea = instruction->effect_count == 1 &&
			    instruction->effects[0].kind == EFFECT_ADD_CONSTANT;

	if ((operands.memory_base & frame) && !is_lea)
		note_read(search, path, operands.offset);
	if (is_changed(path) && ((operands.memory_base & instruction->scrambled) |
				 (operands.sources & ~instruction_writes(instruction))) &
					frame)
		path->reads++;
	for (unsigned i = 0; i < instruction->effect_count; i++) {
		const struct effect *effect = &instruction->effects[i];

		if (effect->kind == EFFECT_ADD && effect->base == effect->reg)
			note_addition(search, effect->reg, operands.sources | bit(effect->index));
		if (effect->kind == EFFECT_STORE)
			store(search, path, effect);
		else if (effect->reg == decoder->frame_register)
			write_frame(search, path, effect);
		else if (effect->reg == decoder->stack_register)
			write_stack(search, path, effect);
		else
			write_other(search, path, effect);
		if (effect->kind == EFFECT_ADDRESS)
			note_address(search, path, *instruction, bit(effect->reg), effect->offset);
	}
	path->copies &= ~(uint64_t)instruction->scrambled;
	path->has_entered_kernel |= instruction->enters_kernel;
	path->save.labels &= ~(uint64_t)instruction->scrambled;
	if (operands.near_address)
		note_address(search, path, *instruction, operands.near_address, operands.offset);
	path->save.stack_copies &= ~(uint64_t)instruction->scrambled;
	if (instruction->scrambled & register_bit(decoder->stack_register))
		write_stack(search, path,
			    &(struct effect){ .kind = EFFECT_ADD, .base = REGISTER_NONE });
	if (!(instruction->scrambled & frame))
		path->is_in_vector |= (operands.vector_peer & frame) != 0;
	else if ((operands.vector_peer & frame) != 0 && path->is_in_vector)
		put_back(search, path);
	else
		write_frame(search, path,
			    &(struct effect){ .kind = EFFECT_ADD, .base = REGISTER_NONE });
}

/*
 * Whoever resumes at the label brings the stack pointer back, and another frame register. A label
 * before the saves is only a note of where the program was.
 */
static void end_run(struct search *search, struct path *path)
{
	if (path->save.saved_label > path->save.saved_last &&
	    path->save.saved_label < search->code.size && path->save.has_stack &&
	    path->holding == HOLDS_FRAME && !path->is_in_memory && !search->has_dynamic_stack) {
		path->copies = 0;
		change(path, HOLDS_OTHER, HARM_LOSES_FRAME);
	}
	path->save = (struct context_save){ 0 };
}

/* In a stripped file it may lie past the end, since nothing reaches it. */
static bool starts_epilogue(const struct search *search, uint32_t offset)
{
	bool has_popped = false;

	for (unsigned i = 0; i < LONGEST_EPILOGUE; i++) {
		const struct instruction next =
			program_decode(search->program, search->function->address + offset);

		if (next.flow != FLOW_NEXT)
			return has_popped && next.flow == FLOW_RETURN;
		if (instruction_grows_stack(search->decoder, &next))
			return false;
		has_popped |=
			instruction_writes(&next) & register_bit(search->decoder->frame_register);
		offset += next.length;
	}
	return false;
}

static void leave(struct search *search, const struct path *path,
		  const struct instruction *instruction)
{
	/* A compiler's dead end may seem to run into a return, but the analysis knows those. */
	const bool is_at_fault = search->is_violation &&
				 search->finding->at == search->function->address + path->offset;
	const bool returns = instruction->flow == FLOW_RETURN &&
			     (is_at_fault || !(path->has_branched || path->has_called));
	const bool is_trampoline = instruction->flow != FLOW_INDIRECT_JUMP && !path->has_branched &&
				   (instruction->flow == FLOW_RETURN || !path->has_called) &&
				   starts_epilogue(search, path->offset + instruction->length);

	if (is_changed(path) && path->first_use != NOWHERE)
		conclude(search, path->harm, path->changed_at);
	else if (path->holding == HOLDS_FRAME && path->saved_at != OFFSET_UNKNOWN &&
		 (returns || is_trampoline))
		conclude(search, HARM_SKIPS_EPILOGUE, path->offset);
}

/* Returns whether the path goes on to the next instruction. */
static bool take_flow(struct search *search, struct path *path,
		      const struct instruction *instruction)
{
	const uint64_t address = search->function->address + path->offset;
	const bool is_direct = instruction->flow == FLOW_BRANCH || instruction->flow == FLOW_JUMP;
	const uint64_t target = is_direct ? program_target(search->program, instruction, address) -
						    search->function->address
					  : UINT64_MAX;

	end_run(search, path);
	path->has_called |=
		instruction->flow == FLOW_CALL || instruction->flow == FLOW_INDIRECT_CALL;
	path->has_branched |= instruction->flow == FLOW_BRANCH || target < search->code.size;
	if (target < search->code.size) {
		ARRAY_PUSH(&search->paths, *path);
		search->paths.items[search->paths.count - 1].offset = (uint32_t)target;
	} else if (instruction->flow == FLOW_INDIRECT_JUMP && path->holding == HOLDS_OTHER &&
		   (path->saved_at != OFFSET_UNKNOWN || path->harm == HARM_LOSES_FRAME)) {
		search->at_switch = *path;
	} else if (!instruction_may_go_on(instruction)) {
		leave(search, path, instruction);
	}
	return instruction_may_go_on(instruction);
}

static void follow(struct search *search, struct path path)
{
	while (path.offset < search->code.size) {
		const unsigned state = 1U << (path.holding * 2 + (path.first_use != NOWHERE));
		const struct instruction instruction =
			program_decode(search->program, search->function->address + path.offset);

		if ((search->visits[path.offset] & state) || instruction.flow == FLOW_INVALID ||
		    instruction.length > search->code.size - path.offset)
			return;
		for (unsigned i = 0; i < instruction.length; i++)
			search->visits[path.offset + i] |= (uint8_t)state;
		apply(search, &path, &instruction);
		if (path.is_new_thread ||
		    (instruction.flow > FLOW_LITERAL && !take_flow(search, &path, &instruction)))
			return;
		path.offset += instruction.length;
	}
	leave(search, &path, &(struct instruction){ .flow = FLOW_INDIRECT_JUMP });
}

static void follow_all(struct search *search, struct path first)
{
	ARRAY_PUSH(&search->paths, first);
	while (search->paths.count != 0)
		follow(search, search->paths.items[--search->paths.count]);
}

/* The compiler may hand assembly a variable's place by way of the frame register. */
static void find_borrowed_variable(struct search *search)
{
	SORT_BY_ADDRESS(&search->variables);
	for (size_t i = 0; i < search->borrowed_uses.count; i++) {
		const struct borrowed_use use = search->borrowed_uses.items[i];
		const size_t at = COUNT_BELOW(&search->variables, use.offset);

		if (at < search->variables.count && search->variables.items[at] == use.offset)
			conclude(search, HARM_CHANGES_FRAME, use.changed_at);
	}
}

void wrong_code_find(const struct program *program, const struct function *function,
		     struct finding *finding)
{
	const struct path in_body = { .holding = HOLDS_FRAME,
				      .first_use = NOWHERE,
				      .has_branched = true };
	struct search search = {
		.program = program,
		.decoder = program->decoder,
		.function = function,
		.code = program_code_of(program, function),
		.finding = finding,
		.is_violation = finding->verdict == VERDICT_VIOLATION,
		.visits = memory_new(function->size + 1, 1),
		.at_switch = in_body,
	};

	const bool is_cold =
		(function->flags & FUNCTION_MID_FRAME) || function_is_cold_by_name(function);
	follow_all(&search, is_cold ? in_body : (struct path){ .first_use = NOWHERE });
	/* The cases of a switch, landing pads, and the labels that a context resumes at. */
	for (uint32_t offset = 0; offset < search.code.size;
	     offset += program->decoder->alignment) {
		search.at_switch.offset = offset;
		search.at_switch.has_branched = true;
		if (!search.visits[offset])
			follow_all(&search, search.at_switch);
	}
	find_borrowed_variable(&search);
	/* Assembly that moves the stack and the frame alike was written for a frame. */
	if (search.harm && !(search.added_to_stack & search.added_to_frame)) {
		finding->harm = search.harm;
		finding->verdict = VERDICT_VIOLATION;
		finding->reason =
			search.harm == HARM_CHANGES_FRAME ? REASON_CLOBBERED : REASON_BAD_FRAME;
		finding->at = function->address + search.harm_at;
	}
	free(search.visits);
	free(search.paths.items);
	free(search.variables.items);
	free(search.borrowed_uses.items);
}

const char *harm_text(enum harm harm)
{
	static const char *const texts[] = {
		[HARM_NONE] = "",
		[HARM_CHANGES_FRAME] = "assembly changes the frame register, on which the "
				       "compiler's code then relies",
		[HARM_LOSES_FRAME] = "assembly saves a context without the frame register, on "
				     "which the compiler's code relies",
		[HARM_SKIPS_EPILOGUE] =
			"assembly leaves the function before the compiler's epilogue",
	};

	return texts[harm];
}
