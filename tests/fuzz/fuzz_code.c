/*
 * Machine code, through a decoder and the analysis. The first byte picks the architecture. The
 * verdict must not depend on the skim, which an explanation does without.
 */
#include <stdlib.h>

#include "verify/analysis.h"

enum { START = 0x1000 };

static void judge_both_ways(const struct program *program, const struct function *function)
{
	struct trace trace = { 0 };
	AUTO(walk_clear) struct walk skimming = { 0 };
	AUTO(walk_clear) struct walk tracing = { .trace = &trace };
	const struct judgement fast = judge_function(&skimming, program, function, (struct side_entries){ 0 });
	const struct judgement slow = judge_function(&tracing, program, function, (struct side_entries){ 0 });

	free(trace.steps.items);
	if (fast.verdict != slow.verdict)
		abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const enum arch arches[] = { ARCH_X86_64, ARCH_AARCH64, ARCH_RISCV64 };
	const struct bytes code = bytes_from((struct bytes){ data, size }, 1);

	if (code.size == 0)
		return 0;

	struct section text = { .address = START, .name = ".text", .bytes = code, .flags = SHF_ALLOC | SHF_EXECINSTR };
	const struct image image = { .bytes = code, .arch = arches[data[0] % ARRAY_SIZE(arches)], .type = ET_DYN, .sections = &text, .section_count = 1 };
	AUTO(error_clear) struct error error = { 0 };
	AUTO(analysis_clear) struct analysis analysis = { 0 };

	if (!analysis_run(&analysis, &image, 1, &error))
		abort();
	/* Once more as one function; the skim needs some bytes after it. */
	if (code.size > 8)
		judge_both_ways(&analysis.program, &(struct function){ .address = START, .size = (uint32_t)code.size - 8, .flags = FUNCTION_CALLED | FUNCTION_SIZED });
	return 0;
}
