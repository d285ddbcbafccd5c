#!/usr/bin/env bats
# Mended stacks against the true ones, at every instruction of a program.
# shellcheck source=tests/audit/common.bash
source "$BATS_TEST_DIRNAME/common.bash"

EXACT='.samples > 1000 and .stack_right == .samples and .misjudged == 0 and .unmended == 0'
EACH_CAUSE='.leaf > 0 and .prologue > 0 and .plt > 0 and .frameless > 0'
# Each sample is right, or says that it is not.
HONEST='.guessed == 0 and .misjudged == 0 and .stack_right + .unmended >= .samples'
# From the code alone, a caller is right or marked, and most are right.
INFERS='.misnamed == 0 and .inferred_wrong == 0 and .one_skipped > 50 and .named > 0.75 * .one_skipped'
NO_ROWS=-fno-asynchronous-unwind-tables

# record ARCH COMPILER [ARGUMENT...]: builds a program, and single-steps it into `recording`.
record() {
	arch=$1
	"$BATS_TEST_DIRNAME/tools/record" "$@" >recording
}

record_shapes() {
	echo "$*"
	record "$1" "$2" -Wl,-z,now "${@:3}" "$programs/shapes_of_calls.c"
}

# holds CONDITION [STACK_BYTES|infer]
holds() {
	"$FPCC_BUILD/tests/audit/replay" "$arch" "${2-8192}" <recording >counts
	cat counts
	jq -e "$1" counts
}

@test "x86-64: the mended stack is the true one at every instruction, with each cause and linker" {
	for tools in gcc clang 'gcc -Os -fcf-protection -Wl,-z,ibtplt' 'clang -fuse-ld=lld' \
		'gcc -fuse-ld=mold' "gcc $NO_ROWS" "clang $NO_ROWS"; do
		read -ra words <<<"$tools"
		record_shapes x86_64 "${words[0]}" "${FRAMES[@]}" "${words[@]:1}"
		holds "$EXACT and $EACH_CAUSE and .plain_caller_right < 0.5 * .samples"
		holds "$INFERS" infer
	done
}

@test "x86-64: frameless code is mended from its unwind rows, or without any" {
	record_shapes x86_64 gcc -O2 -fomit-frame-pointer
	holds "$EXACT"
	record_shapes x86_64 clang -O2 -fomit-frame-pointer "$NO_ROWS"
	holds "$HONEST and .caller_right == .samples"
}

@test "x86-64: lazy binding skips a caller in every stub, and the resolver is never guessed at" {
	for linker in bfd lld mold; do
		record_shapes x86_64 gcc "${FRAMES[@]}" -fuse-ld=$linker -Wl,-z,lazy
		holds "$HONEST and .caller_right == .samples and .plt >= 12"
	done
}

@test "x86-64: a large file, whose functions are looked up one by one, is mended alike" {
	write_bulk
	for flags in "${FRAMES[*]}" '-O2 -fomit-frame-pointer -fuse-ld=lld'; do
		# shellcheck disable=SC2086 # several words
		record_shapes x86_64 gcc $flags bulk.s
		holds "$EXACT and $EACH_CAUSE"
	done
}

@test "a short stack sample leaves the frame unmended, and counted" {
	record_shapes x86_64 gcc "${FRAMES[@]}"
	for bytes in 8 64 512; do
		holds "$HONEST and .short > 0 and .short == .unmended and .stack_right > .plain_stack_right" $bytes
	done
	holds '.skipped == .samples - .plain_stack_right and .short == .skipped' 0
}

@test "a return address is not taken from unwind rows that are wrong" {
	cat >liar.s <<-'END'
		.globl liar
		.type liar, @function
		liar:	.cfi_startproc
			lea leaf+1(%rip), %rax
			push %rax
			.cfi_adjust_cfa_offset 8
			push %rax # The rows leave two out, and so point at this address in code.
			push %rax
			call leaf
			add $16, %rsp
			pop %rcx
			.cfi_adjust_cfa_offset -8
			ret
			.cfi_endproc
		.size liar, .-liar
		.section .note.GNU-stack, "", @progbits
	END
	echo 'int liar(void); int leaf(void) { return 0; } int main(void) { return liar() * 2; }' >caller.c
	record x86_64 gcc "${FRAMES[@]}" caller.c liar.s
	holds "$HONEST and .stack_right == .samples"
}

@test "assembly without a table is mended from its code, also on a realigned stack and after a switch" {
	cat >bare.s <<-'END'
		.globl bare
		.type bare, @function
		bare:	push %rbp
			mov %rsp, %rax
			and $-32, %rsp
			sub $64, %rsp
			mov %rax, 32(%rsp)
			lea 1f(%rip), %rbp
			jmp *%rbp
		1:	call leaf
			mov 32(%rsp), %rsp
			pop %rbp
			ret
		.size bare, .-bare
		.section .note.GNU-stack, "", @progbits
	END
	echo 'int bare(void); int leaf(void) { return 0; } int main(void) { return bare() * 2; }' >caller.c
	record x86_64 gcc "${FRAMES[@]}" caller.c bare.s
	holds "$HONEST and .stack_right == .samples and .frameless > 5"
}

@test "AArch64: the mended stack is the true one at every instruction" {
	record_shapes aarch64 aarch64-linux-gnu-gcc "${FRAMES[@]}" -mbranch-protection=standard
	holds "$EXACT and $EACH_CAUSE"
	holds "$HONEST and .short > 0" 64
	holds "$INFERS" infer
	record_shapes aarch64 clang --target=aarch64-linux-gnu "${FRAMES[@]}"
	holds "$EXACT and $EACH_CAUSE"
	# Before version 15, clang's unwind rows leave epilogues out.
	record_shapes aarch64 clang --target=aarch64-linux-gnu -O2 -fomit-frame-pointer
	holds "$EXACT"
}

@test "RISC-V: the mended stack is the true one at every instruction" {
	record_shapes riscv64 riscv64-linux-gnu-gcc -O2 -fno-omit-frame-pointer
	holds "$EXACT and $EACH_CAUSE"
	holds "$HONEST and .short > 0" 64
	holds "$INFERS" infer
	record_shapes riscv64 clang --target=riscv64-linux-gnu "${FRAMES[@]}"
	holds "$EXACT and $EACH_CAUSE"
}
