/*
 * Single-steps an x86-64 program and keeps its true call stack. At each instruction of the
 * program's own file it takes the profiler's next step from rbp, and compares it with that stack.
 * It prints each such instruction once for each outcome: "ADDRESS whole" or "ADDRESS broken".
 *
 * usage: witness OUTPUT PROGRAM [ARGUMENT...]     PROGRAM must not be position-independent.
 */
#include <Zydis/Zydis.h>
#include <inttypes.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ptrace.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/memory.h"

/* Such a program lies below this address, and its libraries above. */
enum {
	PROGRAM_END = 1 << 24
};

struct call {
	uint64_t return_address;
	uint64_t return_slot;
	uint64_t caller_rbp;
};

struct witness {
	pid_t child;
	FILE *out;
	ZydisDecoder zydis;
	ARRAY_OF(struct call) stack;
	uint8_t *printed; /* for each address, a bit for each outcome */
};

static uint64_t peek(const struct witness *witness, uint64_t address)
{
	return (uint64_t)ptrace(PTRACE_PEEKDATA, witness->child, address, NULL);
}

/* The length of the call at `address`, or 0 for any other instruction. */
static unsigned call_length(const struct witness *witness, uint64_t address)
{
	const uint64_t code[] = { peek(witness, address), peek(witness, address + 8) };
	ZydisDecodedInstruction instruction;

	if (!ZYAN_SUCCESS(ZydisDecoderDecodeInstruction(&witness->zydis, NULL, code, sizeof(code),
							&instruction)))
		return 0;
	return instruction.mnemonic == ZYDIS_MNEMONIC_CALL ? instruction.length : 0;
}

static void observe(struct witness *witness, const struct user_regs_struct *regs, bool calls)
{
	const struct call *current = &witness->stack.items[witness->stack.count - 1];
	const bool at_record = regs->rbp != current->caller_rbp &&
			       peek(witness, regs->rbp) == current->caller_rbp &&
			       peek(witness, regs->rbp + 8) == current->return_address;
	/* A sample here skips at most the caller; a callee would lose it for good. */
	const bool whole = at_record || (!calls && regs->rbp == current->caller_rbp);
	const uint8_t outcome = whole ? 1 : 2;

	if (!(witness->printed[regs->rip] & outcome))
		fprintf(witness->out, "%#" PRIx64 " %s\n", (uint64_t)regs->rip,
			whole ? "whole" : "broken");
	witness->printed[regs->rip] |= outcome;
}

static void step(struct witness *witness)
{
	struct user_regs_struct regs;

	ptrace(PTRACE_GETREGS, witness->child, NULL, &regs);
	/* This also ends the calls that longjmp or an exception has left. */
	while (witness->stack.count != 0 &&
	       witness->stack.items[witness->stack.count - 1].return_slot < regs.rsp)
		witness->stack.count--;

	const unsigned length = call_length(witness, regs.rip);
	if (regs.rip < PROGRAM_END && witness->stack.count != 0)
		observe(witness, &regs, length != 0);
	if (length != 0)
		ARRAY_PUSH(&witness->stack,
			   (struct call){ regs.rip + length, regs.rsp - 8, regs.rbp });
	ptrace(PTRACE_SINGLESTEP, witness->child, NULL, NULL);
}

int main(int argc, char **argv)
{
	struct witness witness = { .out = argc > 2 ? fopen(argv[1], "we") : NULL };
	int status = 0;

	if (!witness.out)
		return 2;
	witness.child = fork();
	if (witness.child == 0) {
		if (ptrace(PTRACE_TRACEME, 0, NULL, NULL) == 0)
			execv(argv[2], argv + 2);
		perror(argv[2]);
		_exit(2);
	}
	witness.printed = memory_new(PROGRAM_END, 1);
	ZydisDecoderInit(&witness.zydis, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
	while (waitpid(witness.child, &status, 0) > 0 && WIFSTOPPED(status) &&
	       WSTOPSIG(status) == SIGTRAP)
		step(&witness);
	if (WIFSTOPPED(status))
		kill(witness.child, SIGKILL);
	free(witness.printed);
	free(witness.stack.items);
	return fclose(witness.out) == 0 && WIFEXITED(status) ? WEXITSTATUS(status) : 2;
}
