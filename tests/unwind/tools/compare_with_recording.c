/*
 * Holds the proof against a single-stepped run. At each instruction libdw reads the row, and the
 * recorded registers and stack say whether it leads to what the caller really had. Memory below the
 * stack pointer counts as overwritten, but for x86-64's red zone, which is not recorded.
 *
 * An instruction that is proved must hold each time, and one that is wrong must fail at least once.
 *
 * usage: compare_with_recording <RECORDING
 */
#include <dwarf.h>
#include <elfutils/libdw.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "../../audit/tools/recording.h"
#include "base/mapped_file.h"
#include "base/sorted.h"
#include "discover/discover.h"
#include "unwind/proof/proof.h"

enum {
	DEEPEST_EXPRESSION = 8,
	RED_ZONE = 128,
};

struct module {
	struct recorded_mapping mapping;
	char *path;
	struct mapped_file file;
	struct image image;
	struct program program;
	Dwarf_CFI *cfi;
	uint64_t bias;
	struct proof_steps steps; /* of the latest entry */
};

/* What a function was called with. */
struct activation {
	uint64_t registers[32];
	uint64_t cfa;
	uint64_t return_address;
};

struct moment {
	const struct recorded_sample *sample;
	const struct decoder *decoder;
	struct bytes stack;
	uint64_t cfa;
};

struct sighting {
	uint64_t address;
	const struct module *module;
	enum standing standing;
	bool has_failed;
};

enum reading {
	READ,
	NOT_RECORDED,
	GARBAGE,
};

static ARRAY_OF(struct module *) modules;
static ARRAY_OF(struct activation) activations;
static ARRAY_OF(struct sighting) sightings;

static void *read_bytes(size_t size)
{
	void *data = memory_new(size + 1, 1);

	if (fread(data, 1, size, stdin) != size)
		exit(2);
	return data;
}

static void take_mapping(void)
{
	AUTO_FREE struct recorded_mapping *mapping = read_bytes(sizeof(*mapping));
	struct module *module = memory_new(1, sizeof(*module));

	*module = (struct module){ .mapping = *mapping, .path = read_bytes(mapping->path_size) };
	ARRAY_PUSH(&modules, module);
}

static void open_module(struct module *module)
{
	AUTO(error_clear) struct error error = { 0 };

	if (!mapped_file_open(&module->file, module->path, &error) ||
	    !image_open(&module->image, module->file.bytes, &error) ||
	    !program_load(&module->program, &module->image, &error)) {
		fprintf(stderr, "%s: %s\n", module->path, error.message);
		exit(2);
	}
	module->cfi = dwarf_getcfi_elf(module->image.elf);
	for (size_t i = 0; i < module->image.segment_count; i++) {
		const GElf_Phdr *segment = &module->image.segments[i];

		if (segment->p_type == PT_LOAD && (segment->p_flags & PF_X))
			module->bias = module->mapping.address - module->mapping.offset -
				       (segment->p_vaddr - segment->p_offset);
	}
}

static struct module *module_at(uint64_t address)
{
	for (size_t i = 0; i < modules.count; i++) {
		struct module *module = modules.items[i];

		if (address < module->mapping.address || address >= module->mapping.end ||
		    module->path[0] != '/')
			continue;
		if (!module->image.elf)
			open_module(module);
		return module;
	}
	return NULL;
}

static enum reading load(const struct moment *moment, uint64_t *value)
{
	const uint64_t offset = *value - moment->sample->registers[moment->decoder->stack_register];

	if (!bytes_hold(moment->stack, offset, sizeof(*value)))
		return moment->decoder->link_register == REGISTER_NONE && -offset <= RED_ZONE
			       ? NOT_RECORDED
			       : GARBAGE;
	*value = load_u64(moment->stack.data + offset);
	return READ;
}

static uint64_t register_value(const struct moment *moment, uint64_t number)
{
	const unsigned reg = decoder_register_of_dwarf(moment->decoder, (int64_t)number);

	return reg == REGISTER_NONE ? moment->sample->instruction : moment->sample->registers[reg];
}

static uint64_t combine(uint8_t operation, uint64_t a, uint64_t b)
{
	switch (operation) {
	case DW_OP_and:
		return a & b;
	case DW_OP_ge:
		return a >= b;
	case DW_OP_shl:
		return a << (b & 63);
	case DW_OP_plus:
		return a + b;
	default:
		fprintf(stderr, "unknown operation %#x\n", operation);
		exit(2);
	}
}

/* The result is an address unless `is_value` is set. */
static enum reading evaluate(const struct moment *moment, const Dwarf_Op *operations, size_t count,
			     uint64_t *result, bool *is_value)
{
	uint64_t stack[DEEPEST_EXPRESSION] = { 0 };
	size_t top = 0;
	enum reading reading = READ;

	for (const Dwarf_Op *op = operations; op < operations + count && reading == READ; op++) {
		*is_value |= op->atom == DW_OP_stack_value || op->atom == DW_OP_regx;
		if (op->atom == DW_OP_call_frame_cfa)
			stack[++top] = moment->cfa;
		else if (op->atom == DW_OP_bregx || op->atom == DW_OP_regx)
			stack[++top] = register_value(moment, op->number) + op->number2;
		else if (op->atom >= DW_OP_breg0 && op->atom <= DW_OP_breg31)
			stack[++top] = register_value(moment, op->atom - (uint64_t)DW_OP_breg0) +
				       op->number;
		else if (op->atom >= DW_OP_lit0 && op->atom <= DW_OP_lit31)
			stack[++top] = op->atom - (uint64_t)DW_OP_lit0;
		else if (op->atom == DW_OP_plus_uconst)
			stack[top] += op->number;
		else if (op->atom == DW_OP_deref)
			reading = load(moment, &stack[top]);
		else if (op->atom != DW_OP_stack_value && top-- > 0)
			stack[top] = combine(op->atom, stack[top], stack[top + 1]);
	}
	*result = stack[top];
	return reading;
}

/* A signature takes the upper bits of a return address. */
static bool register_holds(const struct moment *moment, Dwarf_Frame *frame, int number,
			   uint64_t wanted, uint64_t mask)
{
	Dwarf_Op room[3];
	Dwarf_Op *operations = NULL;
	size_t count = 0;
	uint64_t value = register_value(moment, (uint64_t)number);
	bool is_value = false;

	dwarf_frame_register(frame, number, room, &operations, &count);

	enum reading reading =
		count ? evaluate(moment, operations, count, &value, &is_value) : READ;
	if (count && reading == READ && !is_value)
		reading = load(moment, &value);
	return reading == NOT_RECORDED || (reading == READ && ((value ^ wanted) & mask) == 0);
}

static bool row_holds(struct moment *moment, Dwarf_Frame *frame, const struct abi *abi,
		      const struct activation *truth)
{
	Dwarf_Op *operations = NULL;
	size_t count = 0;
	bool is_value = false;

	dwarf_frame_cfa(frame, &operations, &count);

	const enum reading reading = evaluate(moment, operations, count, &moment->cfa, &is_value);
	if (reading != READ)
		return reading == NOT_RECORDED;

	bool holds = moment->cfa == truth->cfa &&
		     register_holds(moment, frame, dwarf_frame_info(frame, NULL, NULL, NULL),
				    truth->return_address, (UINT64_C(1) << 48) - 1);
	for (int number = 0; number < REGISTER_TEMPORARY; number++) {
		const unsigned reg = decoder_register_of_dwarf(abi->decoder, number);

		if (abi->preserved & register_bit(reg))
			holds &= register_holds(moment, frame, number, truth->registers[reg],
						UINT64_MAX);
	}
	return holds;
}

static const struct proof_step *step_at(struct module *module, uint64_t address)
{
	struct proof_steps *steps = &module->steps;

	if (steps->count == 0 || address < steps->items[0].address ||
	    address > steps->items[steps->count - 1].address)
		proof_trace(&(struct table){ .program = &module->program }, address, steps);

	const size_t index = COUNT_BELOW(steps, address);
	return index < steps->count && steps->items[index].address == address ? &steps->items[index]
									      : NULL;
}

static void observe(struct module *module, struct moment *moment)
{
	const uint64_t address = moment->sample->instruction;
	const size_t index = COUNT_BELOW(&sightings, address);
	AUTO_FREE Dwarf_Frame *frame = NULL;

	if (dwarf_cfi_addrframe(module->cfi, address - module->bias, &frame) != 0)
		return;
	if (index == sightings.count || sightings.items[index].address != address) {
		const struct proof_step *step = step_at(module, address - module->bias);

		ARRAY_INSERT(&sightings, index,
			     (struct sighting){ address, module,
						step ? step->standing : STANDING_UNDECIDED,
						false });
	}
	sightings.items[index].has_failed |= !row_holds(moment, frame, abi_for(module->image.arch),
							&activations.items[activations.count - 1]);
}

static void take_sample(void)
{
	AUTO_FREE struct recorded_sample *sample = read_bytes(sizeof(*sample));
	free(read_bytes(sample->depth * sizeof(uint64_t))); /* the return addresses */
	AUTO_FREE uint8_t *stack = read_bytes(sample->stack_size);
	struct module *module = module_at(sample->instruction);

	if (!module)
		return;

	const struct decoder *decoder = module->program.decoder;
	const bool pushes = decoder->link_register == REGISTER_NONE;
	if (sample->depth >= activations.count) {
		struct activation activation = {
			.cfa = sample->registers[decoder->stack_register] +
			       (pushes ? WORD_SIZE : 0),
			.return_address = pushes ? load_u64(stack)
						 : sample->registers[decoder->link_register],
		};

		memcpy(activation.registers, sample->registers, sizeof(activation.registers));
		ARRAY_PUSH(&activations, activation);
	}
	activations.count = sample->depth + 1;
	observe(module, &(struct moment){ sample, decoder, { stack, sample->stack_size }, 0 });
}

int main(void)
{
	size_t counts[STANDING_COUNT] = { 0 };
	size_t disagreements = 0;

	for (uint64_t kind; fread(&kind, sizeof(kind), 1, stdin) == 1;)
		(kind == RECORDED_MAPPING ? take_mapping : take_sample)();
	for (size_t i = 0; i < sightings.count; i++) {
		const struct sighting *each = &sightings.items[i];

		counts[each->standing]++;
		if (each->standing == STANDING_UNDECIDED ||
		    each->has_failed == (each->standing == STANDING_WRONG))
			continue;
		disagreements++;
		printf("%s at %#" PRIx64 ": %s\n", each->module->path,
		       each->address - each->module->bias,
		       each->has_failed ? "proved, but it failed" : "wrong, but it held");
	}
	printf("%zu proved, %zu wrong, %zu undecided, %zu disagreements\n", counts[STANDING_PROVED],
	       counts[STANDING_WRONG], counts[STANDING_UNDECIDED], disagreements);
	return disagreements != 0;
}
