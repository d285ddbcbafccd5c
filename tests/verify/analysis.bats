#!/usr/bin/env bats
# The rule on hand-written code, and against what happens at run time.
# shellcheck source=tests/verify/common.bash
source "$BATS_TEST_DIRNAME/common.bash"

@test "x86-64: correct code passes" {
	"$tools/check_cases" "$BATS_TEST_DIRNAME/cases/x86_64_correct.S"
}

@test "x86-64: broken code is caught, at the right instruction" {
	"$tools/check_cases" "$BATS_TEST_DIRNAME/cases/x86_64_broken.S"
}

@test "AArch64: each case gets its verdict" {
	"$tools/check_cases" "$BATS_TEST_DIRNAME/cases/aarch64.S"
}

@test "RISC-V: each case gets its verdict" {
	"$tools/check_cases" "$BATS_TEST_DIRNAME/cases/riscv64.S"
}

@test "the filter agrees with the analysis on generated odd functions, on each architecture" {
	for arch in x86_64 aarch64 riscv64; do
		assert_agreement 5000 "$tools/compare_generated" $arch 0 40000
		[[ $output =~ ([0-9]+)" violations" ]]
		((BASH_REMATCH[1] >= 6000))
	done
}

@test "single-stepping finds no broken stack in a build that passes" {
	for compiler in gcc clang; do
		"$compiler" -O2 -no-pie -Wl,-z,now "${FRAMES[@]}" "$programs/workload.c" -o workload
		fpcheck workload
		run -0 "$tools/compare_with_witness" "$built_tools/witness" ./workload
		[[ $output == *" 0 violations confirmed, 0 disagreements" ]]
	done
}

@test "single-stepping confirms the violations of a frameless build" {
	for compiler in gcc clang; do
		"$compiler" -O2 -no-pie -Wl,-z,now "$programs/workload.c" -o workload
		run -0 "$tools/compare_with_witness" "$built_tools/witness" ./workload
		[[ $output == *" "[3-9]" violations confirmed, 0 disagreements" ]]
	done
}

# walk_under_qemu ARCH FLAG: builds `walker` with FLAG on its middle function, and runs it.
walk_under_qemu() {
	"$1-linux-gnu-gcc" -O2 "$2" -DMIDDLE -c "$programs/walker.c" -o middle.o
	"$1-linux-gnu-gcc" -O2 -fno-omit-frame-pointer "$programs/walker.c" middle.o -o walker
	"qemu-$1" -L "/usr/$1-linux-gnu" ./walker
}

@test "on AArch64 and RISC-V, a stack can be walked exactly when its file passes" {
	for arch in aarch64 riscv64; do
		run -0 walk_under_qemu "$arch" -fno-omit-frame-pointer
		assert_proven walker
		[[ $(query .arch walker) == "$arch" ]]
	done
	run -1 walk_under_qemu riscv64 -fomit-frame-pointer
	[[ $(verdict_of walker middle) == "violation call-without-frame" ]]
	# gcc sets x29 even without the flag; clang does not.
	clang --target=aarch64-linux-gnu -O2 -fomit-frame-pointer -DMIDDLE -c "$programs/walker.c" -o middle.o
	aarch64-linux-gnu-gcc -O2 "$programs/walker.c" middle.o -o walker
	run -1 qemu-aarch64 -L /usr/aarch64-linux-gnu ./walker
	[[ $(verdict_of walker middle) == "violation call-without-frame" ]]
}
