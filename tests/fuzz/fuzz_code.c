/*
 * Machine code, through a decoder, the finder of functions and the analysis. The scan and the
 * filter must agree with the plain ways. The first byte picks the decoder.
 */
#include <stdlib.h>

#include "../verify/tools/short_cuts.h"
#include "verify/explain.h"

enum {
	START = 0x1000,
};

static void check(const struct program *program, const struct function *function)
{
	if (!short_cuts_agree(program, function, "input", &(struct tally){ 0 }))
		abort();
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
	AUTO(verifier_clear) struct verifier verifier = { 0 };

	if (!verifier_run(&verifier, &image, 1, &error))
		abort();

	const struct functions *found = &verifier.program.list.functions;
	for (size_t i = 0; i < found->count; i++)
		check(&verifier.program, &found->items[i]);

	/* As one function, perhaps with the margins that the fast scan needs. */
	const uint32_t margin = (data[0] & 0x80) && code.size / 2 > SCAN_MARGIN ? SCAN_MARGIN : 0;
	const struct function whole = { .address = START + margin,
					.size = (uint32_t)code.size - 2 * margin,
					.flags = FUNCTION_CALLED | FUNCTION_SIZED };
	check(&verifier.program, &whole);
	free(explain_function(&verifier, &whole).steps.items);
	return 0;
}
