#!/usr/bin/env bats
# The decoders against disassemblers that others wrote.
# shellcheck source=tests/verify/common.bash
source "$BATS_TEST_DIRNAME/common.bash"

@test "x86-64 agrees with Zydis on all of libc" {
	"$built_tools/compare_with_zydis" "$(gcc -print-file-name=libc.so.6)"
}

@test "x86-64 agrees with Zydis on random bytes" {
	"$built_tools/compare_with_zydis" --random 1 1000000
}

@test "AArch64 and RISC-V agree with binutils on all of libm" {
	for arch in aarch64 riscv64; do
		run -0 "$tools/compare_with_binutils" "$built_tools/print_decoding" "$arch" \
			"/usr/$arch-linux-gnu/lib/libm.so.6"
		[[ $output == *" 0 wrong, 0 unknown to us" ]]
	done
}

@test "AArch64 and RISC-V agree with binutils on random words" {
	for arch in aarch64 riscv64; do
		"$tools/compare_with_binutils" "$built_tools/print_decoding" "$arch" --random 1 50000
	done
}
