#include "sampled/signal_frame.h"

#define CODE(text)                                                                                 \
	{                                                                                          \
		(const uint8_t *)(text), sizeof(text) - 1                                          \
	}

static const struct {
	enum arch arch;
	struct bytes code;
} trampolines[] = {
	{ ARCH_X86_64, CODE("\x48\xc7\xc0\x0f\0\0\0\x0f\x05") }, /* mov $15, %rax; syscall */
	{ ARCH_X86_64, CODE("\xb8\x0f\0\0\0\x0f\x05") },         /* mov $15, %eax; syscall */
	{ ARCH_AARCH64, CODE("\x68\x11\x80\xd2\x01\0\0\xd4") },  /* mov x8, #139; svc #0 */
	{ ARCH_RISCV64, CODE("\x93\x08\xb0\x08\x73\0\0\0") },    /* li a7, 139; ecall */
};

/* From the stack pointer to three members of the ucontext_t in `struct rt_sigframe`. */
static const struct {
	int32_t instruction, frame, stack;
} offsets[] = {
	[ARCH_X86_64] = { 168, 120, 160 },
	[ARCH_AARCH64] = { 568, 544, 560 },
	[ARCH_RISCV64] = { 304, 368, 320 },
};

bool signal_frame_is_at(const struct program *program, uint64_t address)
{
	const struct bytes code = code_map_bytes(&program->code, address);

	for (size_t i = 0; i < ARRAY_SIZE(trampolines); i++) {
		if (trampolines[i].arch == program->image->arch &&
		    bytes_equal(bytes_slice(code, 0, trampolines[i].code.size),
				trampolines[i].code))
			return true;
	}
	return false;
}

struct layout signal_frame_layout(const struct program *program)
{
	const enum arch arch = program->image->arch;
	const unsigned stack = program->decoder->stack_register;

	return (struct layout){
		.record = RECORD_ABSENT,
		.return_address = location_from(LOCATION_MEMORY, stack, offsets[arch].instruction),
		.caller_frame = location_from(LOCATION_MEMORY, stack, offsets[arch].frame),
		.caller_stack = location_from(LOCATION_MEMORY, stack, offsets[arch].stack),
		.is_signal_frame = true,
	};
}
