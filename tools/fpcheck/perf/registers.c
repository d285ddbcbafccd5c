#include "perf/registers.h"

#include "base/text.h"

static const struct machine {
	const char *name;
	uint64_t mask;
	unsigned instruction_pointer;
	const uint8_t *numbers; /* the decoder's, for each bit of the mask; NULL if they agree */
} machines[] = {
	[ARCH_X86_64] = { "x86_64", 0xff00ff, 8,
			  (const uint8_t[]){ 0, 3, 1, 2, 6, 7, 5, 4, [16] = 8, 9, 10, 11, 12, 13,
					     14, 15 } },
	[ARCH_AARCH64] = { "aarch64", UINT32_MAX, 32, NULL },
	/* The program counter takes the place of the register that is always zero. */
	[ARCH_RISCV64] = { "riscv64", UINT32_MAX, 0, NULL },
};

enum arch registers_arch_named(const char *machine)
{
	for (enum arch arch = 0; arch < ARRAY_SIZE(machines); arch++) {
		if (machines[arch].name && text_starts_with(machine, machines[arch].name))
			return arch;
	}
	return ARCH_OTHER;
}

enum arch registers_host_arch(void)
{
	return registers_arch_named(FPCC_HOST);
}

uint64_t registers_mask(enum arch arch)
{
	return machines[arch].mask;
}

uint64_t registers_take(struct sample *sample, enum arch arch, uint64_t mask, struct bytes values)
{
	const struct machine *machine = &machines[arch];
	uint64_t instruction = 0;

	for (size_t at = 0; machine->name && mask && bytes_hold(values, at, sizeof(uint64_t));
	     mask &= mask - 1, at += sizeof(uint64_t)) {
		const unsigned bit = (unsigned)__builtin_ctzll(mask);

		if (bit == machine->instruction_pointer)
			instruction = load_u64(values.data + at);
		if (machine->mask >> bit & 1) {
			const unsigned reg = machine->numbers ? machine->numbers[bit] : bit;

			sample->registers[reg] = load_u64(values.data + at);
			sample->known_registers |= register_bit(reg);
		}
	}
	return instruction;
}
