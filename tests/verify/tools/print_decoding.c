/*
 * Decodes instructions for compare_with_objdump. For each line of hexadecimal bytes on stdin it
 * prints the length, the flow, the displacement and the names of the registers that are written.
 *
 * usage: print_decoding x86_64|aarch64|riscv64
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "decode/decoders.h"

static void print(const struct decoder *decoder, const char *hex)
{
	static const char *const flows[] = {
		[FLOW_NEXT] = "next",
		[FLOW_LITERAL] = "next",
		[FLOW_BRANCH] = "branch",
		[FLOW_JUMP] = "jump",
		[FLOW_INDIRECT_JUMP] = "leave",
		[FLOW_CALL] = "call",
		[FLOW_INDIRECT_CALL] = "indirect-call",
		[FLOW_RETURN] = "leave",
		[FLOW_TRAP] = "next",
		[FLOW_INVALID] = "invalid",
	};
	uint8_t code[16];
	size_t size = 0;
	struct instruction instruction;

	for (; size < sizeof(code) && strlen(hex) >= 2; hex += 2)
		code[size++] = (uint8_t)strtoul((const char[]){ hex[0], hex[1], '\0' }, NULL, 16);
	if (size == 0)
		return;
	decoder->decode((struct bytes){ code, size }, &instruction);
	printf("%u %s %" PRId64, instruction.length, flows[instruction.flow],
	       instruction.displacement);
	for (unsigned reg = 0; reg < REGISTER_TEMPORARY; reg++) {
		if (instruction_writes(&instruction) & register_bit(reg))
			printf(" %s", decoder->register_names[reg]);
	}
	putchar('\n');
}

int main(int argc, char **argv)
{
	AUTO_FREE char *line = NULL;
	size_t capacity = 0;

	if (argc != 2)
		return 2;
	while (getline(&line, &capacity, stdin) > 0)
		print(decoder_for(text_equal(argv[1], "x86_64")    ? ARCH_X86_64
				  : text_equal(argv[1], "aarch64") ? ARCH_AARCH64
								   : ARCH_RISCV64),
		      line);
	return 0;
}
