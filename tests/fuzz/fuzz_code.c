/* Machine code, through a decoder, its skim and the analysis. The first byte picks the decoder. */
#include <stdlib.h>

#include "verify/analysis.h"

enum {
	START = 0x1000
};

/* Whatever the skim passes, the full decoder must find at the same places, and harmless. */
static void check_skim(const struct decoder *decoder, struct bytes code, uint32_t size)
{
	AUTO_FREE uint16_t *marks = memory_new(size, sizeof(*marks));

	struct skim skim = { .code = code.data,
			     .size = size,
			     .readable = code.size,
			     .marks = marks,
			     .mark = 1,
			     .passes_branches = true,
			     .passes_calls = true };
	const uint32_t end = decoder->skim(&skim, 0);
	struct instruction instruction;
	uint32_t offset = 0;
	unsigned branches = 0;

	for (; offset < end; offset += instruction.length) {
		decoder->decode(bytes_slice(code, offset, size - offset), &instruction);
		if (!marks[offset] || !instruction_may_go_on(&instruction) ||
		    (instruction_writes(&instruction) & register_bit(decoder->frame_register)))
			abort();
		if (instruction_writes(&instruction) & register_bit(decoder->stack_register))
			skim.stack_change -=
				instruction.effects[instruction.effect_count - 1].offset;
		if (instruction.flow == FLOW_BRANCH &&
		    skim.branches[branches++] != offset + instruction.displacement)
			abort();
	}
	if (offset != end || branches != skim.branch_count || skim.stack_change != 0)
		abort();
}

static void judge_as_one_function(const struct program *program, uint32_t size, bool traced)
{
	const struct function function = { .address = START,
					   .size = size,
					   .flags = FUNCTION_CALLED | FUNCTION_SIZED };
	struct trace trace = { 0 };
	AUTO(walk_clear) struct walk walk = { .trace = traced ? &trace : NULL };

	judge_function(&walk, program, &function, (struct side_entries){ 0 });
	free(trace.steps.items);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const enum arch arches[] = { ARCH_X86_64, ARCH_AARCH64, ARCH_RISCV64 };
	const struct bytes code = bytes_from((struct bytes){ data, size }, 1);

	if (code.size == 0)
		return 0;

	struct section text = {
		.address = START, .name = ".text", .bytes = code, .flags = SHF_ALLOC | SHF_EXECINSTR
	};
	const struct image image = { .bytes = code,
				     .arch = arches[data[0] % ARRAY_SIZE(arches)],
				     .type = ET_DYN,
				     .sections = &text,
				     .section_count = 1 };
	AUTO(error_clear) struct error error = { 0 };
	AUTO(analysis_clear) struct analysis analysis = { 0 };

	if (!analysis_run(&analysis, &image, 1, &error))
		abort();
	/* The skim needs some bytes after a function. */
	if (code.size > 8) {
		check_skim(analysis.program.decoder, code, (uint32_t)code.size - 8);
		judge_as_one_function(&analysis.program, (uint32_t)code.size - 8, data[0] & 0x80);
	}
	return 0;
}
