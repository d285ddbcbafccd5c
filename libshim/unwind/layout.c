#include "unwind/layout.h"

#include <stdlib.h>

#include "base/sorted.h"
#include "unwind/proof/proof.h"
#include "verify/analysis.h"

enum {
	/* No stub of the PLT moves the stack pointer across such a boundary, but for the first. */
	STUB_ALIGNMENT = 16,
	FIRST_STUB_SIZE = 32,
	/* These are read again sooner than the kernel can give memory to keep them. */
	FEW_ROWS = 100,
};

static const struct location nowhere = { .kind = LOCATION_UNKNOWN };

/* A point in the stack, from a register at a known distance to it. */
static struct location locate(const struct state *state, const struct decoder *decoder,
			      enum location_kind kind, struct value point)
{
	/* Inside a frame the state's stack pointer is not exact. */
	if (state->fp.tag == point.tag)
		return location_from(kind, decoder->frame_register,
				     (int64_t)point.offset - state->fp.offset);
	if (state->frame == FRAME_COMPLETE)
		return nowhere;
	if (state->sp.tag == point.tag)
		return location_from(kind, decoder->stack_register,
				     (int64_t)point.offset - state->sp.offset);
	for (unsigned reg = 0; reg < REGISTER_TEMPORARY; reg++) {
		const struct value value = state_get(state, decoder, reg);

		if (value.tag == point.tag)
			return location_from(kind, reg, (int64_t)point.offset - value.offset);
	}
	return nowhere;
}

/* Memory comes first: the state takes the link register to be restored with the frame register. */
static struct location find(const struct state *state, const struct decoder *decoder,
			    enum value_tag content)
{
	for (unsigned i = 0; i < state->slot_count; i++) {
		const struct location location =
			locate(state, decoder, LOCATION_MEMORY, state->slots[i].address);
		/* Below the stack pointer, memory is in no sample. */
		const bool is_below =
			location.reg == decoder->stack_register && location.offset < 0;

		if (state->slots[i].content.tag == content && location.kind && !is_below)
			return location;
	}
	for (unsigned reg = 0; reg < REGISTER_TEMPORARY; reg++) {
		if (state_get(state, decoder, reg).tag == content)
			return location_from(LOCATION_SUM, reg, 0);
	}
	return nowhere;
}

static struct layout layout_of_state(const struct state *state, const struct decoder *decoder)
{
	const struct value before_call = { VALUE_ENTRY_STACK,
					   decoder->link_register == REGISTER_NONE ? WORD_SIZE
										   : 0 };
	const struct location caller_stack = locate(state, decoder, LOCATION_SUM, before_call);

	if (state->frame == FRAME_COMPLETE)
		return layout_of_record(decoder, caller_stack);
	/* An epilogue that did not find the record has lost track of the stack. */
	if (state->frame == FRAME_LENT || state->stack_replaced ||
	    (state_is_suspect(state) && state->had_frame))
		return (struct layout){ .record = RECORD_UNKNOWN };

	const struct location unchanged = location_from(LOCATION_SUM, decoder->frame_register, 0);
	return (struct layout){ .record = RECORD_ABSENT,
				.return_address = find(state, decoder, VALUE_RETURN_ADDRESS),
				.caller_frame = state->frame == FRAME_NONE
							? unchanged
							: find(state, decoder, VALUE_CALLER_FRAME),
				.caller_stack = caller_stack };
}

static struct layout layout_at_entry(const struct decoder *decoder)
{
	struct state state;

	state_init(&state, decoder, false);
	return layout_of_state(&state, decoder);
}

/* Only GNU ld gives the PLT unwind rows, and the verifier passes over it. */
static struct layout layout_of_stub(const struct layouts *layouts, uint64_t address)
{
	const struct decoder *decoder = layouts->program->decoder;
	const struct bytes code = program_code_of(layouts->program, layouts->function);
	const uint64_t end = address - layouts->function->address;
	struct instruction instruction;
	struct state state;

	state_init(&state, decoder, false);
	/* The first stub of a lazy x86 PLT starts with a push, after that of the stub before. */
	if (end < FIRST_STUB_SIZE && decoder->link_register == REGISTER_NONE &&
	    bytes_start_with(code, "\xff\x35"))
		state.sp = value_plus(state.sp, -WORD_SIZE);
	for (uint64_t offset = end < FIRST_STUB_SIZE ? 0 : end & -(uint64_t)STUB_ALIGNMENT;
	     offset < end; offset += instruction.length) {
		decoder->decode(bytes_from(code, offset), &instruction);
		if (instruction.flow == FLOW_INVALID)
			return (struct layout){ .record = RECORD_UNKNOWN };
		state_apply(&state, decoder, &instruction, (uint32_t)offset,
			    layouts->function->address + offset);
		if (!instruction_may_go_on(&instruction))
			state_init(&state, decoder, false);
	}
	return layout_of_state(&state, decoder);
}

static struct location common_location(struct location a, struct location b)
{
	return a.kind == b.kind && a.reg == b.reg && a.offset == b.offset ? a : nowhere;
}

/* Where paths meet, only what holds on all of them is known. */
static void join_paths(struct traced_layouts *traced)
{
	struct traced_layout *items = traced->items;
	size_t kept = 0;

	SORT_BY_ADDRESS(traced);
	for (size_t i = 0; i < traced->count; i++) {
		if (kept == 0 || items[kept - 1].address != items[i].address) {
			items[kept++] = items[i];
			continue;
		}

		struct layout *joined = &items[kept - 1].layout;
		const struct layout *other = &items[i].layout;
		if (joined->record != other->record)
			joined->record = RECORD_UNKNOWN;
		joined->return_address =
			common_location(joined->return_address, other->return_address);
		joined->caller_frame = common_location(joined->caller_frame, other->caller_frame);
		joined->caller_stack = common_location(joined->caller_stack, other->caller_stack);
	}
	traced->count = kept;
}

/* Only on x86-64 do compilers always describe epilogues too. */
static bool has_rows_throughout(const struct layouts *layouts)
{
	return layouts->function->fde && !unwind_is_blank(layouts->function->fde) &&
	       layouts->program->image->arch == ARCH_X86_64;
}

static void keep_steps(struct layouts *layouts, const struct trace *trace)
{
	const struct decoder *decoder = layouts->program->decoder;
	const enum trust least_trust =
		has_rows_throughout(layouts) ? TRUST_AFTER_CALL : TRUST_HINTED;

	for (size_t i = 0; i < trace->steps.count; i++) {
		const struct trace_step *step = &trace->steps.items[i];

		if (step->before.trust <= least_trust)
			ARRAY_PUSH(
				&layouts->traced,
				(struct traced_layout){ layouts->function->address + step->offset,
							layout_of_state(&step->before, decoder) });
	}
	join_paths(&layouts->traced);
}

static void trace_function(struct layouts *layouts)
{
	if (layouts->is_traced)
		return;

	const struct program *program = layouts->program;
	const struct function *function = layouts->function;
	struct trace trace = { .last = TRACE_NO_STEP };
	AUTO(walk_clear) struct walk walk = { .trace = &trace };
	const struct judgement judgement =
		analyse_function(&walk, program, function, (struct side_entries){ 0 });

	layouts->is_traced = true;
	/* Go's assembly is excused, but is as frameless as any. */
	layouts->verdict =
		judgement.reason == REASON_GO_RUNTIME ? VERDICT_VIOLATION : judgement.verdict;
	/* Other exempt code is not entered or left as the states assume. */
	if (layouts->verdict != VERDICT_EXEMPT && layouts->verdict != VERDICT_VIOLATION)
		keep_steps(layouts, &trace);
	free(trace.steps.items);
}

static struct instruction instruction_at(const struct layouts *layouts, uint64_t address)
{
	const struct subject subject = subject_of(layouts->program, layouts->function);

	return subject_decode(&subject, address - layouts->function->address);
}

/* The address may lie inside a step: on RISC-V, the two halves of a far call are one. */
static struct layout look_up(const struct layouts *layouts, const struct traced_layouts *traced,
			     uint64_t address)
{
	const size_t count = COUNT_BELOW(traced, address + 1);
	const struct traced_layout *step = count ? &traced->items[count - 1] : NULL;

	return step && address - step->address < instruction_at(layouts, step->address).length
		       ? step->layout
		       : (struct layout){ .record = RECORD_UNKNOWN };
}

static struct layout traced_at(struct layouts *layouts, uint64_t address)
{
	trace_function(layouts);
	return look_up(layouts, &layouts->traced, address);
}

static enum row_trust prove_rows(struct layouts *layouts, struct proof_steps *steps)
{
	const struct function *function = layouts->function;
	const struct table table = { .program = layouts->program };
	const size_t entry = table_find(&table, function->address);
	AUTO(prover_free) struct prover *prover = prover_new(&table);
	struct conclusion conclusion = { 0 };

	if (entry != table_count(&table) && prover_prove(prover, entry, &conclusion, NULL, NULL) &&
	    conclusion.standing != STANDING_WRONG)
		return ROWS_TRUSTED;
	/* Such rows are still right where only a jump table or an exception leads. */
	if (conclusion.is_wrong_between_calls) {
		proof_trace(&table, function->address, steps);
		return ROWS_TRUSTED;
	}
	if (function_starts_at_entry(function) && layouts_verdict(layouts) == VERDICT_VIOLATION)
		prover_examine(prover, function->address, function->size, steps);
	return ROWS_REPLACED;
}

static void try_rows(struct layouts *layouts)
{
	struct proof_steps steps = { 0 };

	layouts->row_trust = prove_rows(layouts, &steps);
	for (const struct proof_step *step = steps.items; step && step < steps.items + steps.count;
	     step++) {
		if (layouts->row_trust == ROWS_REPLACED || step->standing == STANDING_WRONG)
			ARRAY_PUSH(&layouts->in_place_of_rows,
				   (struct traced_layout){
					   step->address,
					   layout_of_step(layouts->program->decoder, step) });
	}
	join_paths(&layouts->in_place_of_rows);
	free(steps.items);
}

static struct layout row_at(struct layouts *layouts, uint64_t address)
{
	if (layouts->row_trust == ROWS_UNTRIED)
		try_rows(layouts);

	const struct layout found = look_up(layouts, &layouts->in_place_of_rows, address);
	return found.record != RECORD_UNKNOWN || layouts->row_trust == ROWS_REPLACED
		       ? found
		       : layout_of_row(layouts->program, &layouts->rows, address);
}

static struct location first_known(struct location first, struct location second)
{
	return first.kind ? first : second;
}

struct layout layouts_at(struct layouts *layouts, uint64_t address)
{
	if (layouts->function->flags & FUNCTION_PLT)
		return layout_of_stub(layouts, address);

	const struct layout traced = traced_at(layouts, address);
	const struct layout row = row_at(layouts, address);

	/* However the stack was put back, a function that returns leaves it as it found it. */
	if (traced.record == RECORD_UNKNOWN && layouts->verdict == VERDICT_FRAMED &&
	    instruction_at(layouts, address).flow == FLOW_RETURN)
		return layout_at_entry(layouts->program->decoder);
	if (traced.record == RECORD_UNKNOWN)
		return row;
	if (traced.record == RECORD_ABSENT && row.record != RECORD_ABSENT)
		return traced;
	return (struct layout){ .record = traced.record,
				.return_address =
					first_known(traced.return_address, row.return_address),
				.caller_frame = first_known(traced.caller_frame, row.caller_frame),
				.caller_stack =
					first_known(traced.caller_stack, row.caller_stack) };
}

static struct layout layout_at_return(struct layouts *layouts, uint64_t address)
{
	/* A row costs less than a trace. */
	const struct layout row = row_at(layouts, address - 1);

	if (row.record == RECORD_PRESENT || row.record == RECORD_ABSENT)
		return row;

	const struct layout traced = traced_at(layouts, address - 1);
	return traced.record == RECORD_UNKNOWN ? row : traced;
}

enum verdict layouts_verdict(struct layouts *layouts)
{
	trace_function(layouts);
	return layouts->verdict;
}

static bool follows_call(const struct layouts *layouts, uint64_t address)
{
	/* Those of a direct call come first. An x86 call is one also without its prefixes. */
	static const uint8_t lengths[] = { 5, 4, 2, 3, 6, 7, 8 };
	const struct fde *fde = layouts->function->fde;

	for (size_t i = 0; i < ARRAY_SIZE(lengths); i++) {
		if (lengths[i] % layouts->program->decoder->alignment != 0)
			continue;

		const struct instruction call = instruction_at(layouts, address - lengths[i]);
		if ((call.flow == FLOW_CALL || call.flow == FLOW_INDIRECT_CALL) &&
		    call.length == lengths[i])
			return true;
	}
	return fde && layouts->program->unwind.cies.items[fde->cie].signal_frame;
}

/* The same few come in most samples. */
static struct return_point *return_point_at(struct layouts *layouts, uint64_t address)
{
	const size_t index = COUNT_BELOW(&layouts->returns, address);

	if (index == layouts->returns.count || layouts->returns.items[index].address != address)
		ARRAY_INSERT(&layouts->returns, index, (struct return_point){ .address = address });
	return &layouts->returns.items[index];
}

struct layout layouts_at_return(struct layouts *layouts, uint64_t address)
{
	struct return_point *point = return_point_at(layouts, address);

	if (!point->has_layout) {
		point->layout = layout_at_return(layouts, address);
		point->has_layout = true;
		if (layouts->rows.rows.count <= FEW_ROWS)
			unwind_rows_clear(&layouts->rows);
	}
	return point->layout;
}

bool layouts_can_return_to(struct layouts *layouts, uint64_t address)
{
	struct return_point *point = return_point_at(layouts, address);

	point->follows_call = point->follows_call || follows_call(layouts, address);
	return point->follows_call;
}

void layouts_clear(struct layouts *layouts)
{
	free(layouts->returns.items);
	free(layouts->traced.items);
	free(layouts->in_place_of_rows.items);
	unwind_rows_clear(&layouts->rows);
}
