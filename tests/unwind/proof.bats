#!/usr/bin/env bats
# What the proof says of written cases, of compiled code, of changed directives and of real runs.
# shellcheck disable=SC2030,SC2031 # each test has its own $output
# shellcheck source=tests/unwind/common.bash
source "$BATS_TEST_DIRNAME/common.bash"

# Each function's name starts with its result, and a label marks the row that is wrong.
check_cases() {
	local results='(.problems[] | "\(.name) \(.kind[7:]) \(.at // "")"),
		(.unwind_functions[] | select(.name) | "\(.name) \(.result) ")'
	same "$(query "$results" --all "$1" | sort)" "$(llvm-nm "$1" | awk '
		$3 ~ /\.fault$/ { sub(/\.fault$/, "", $3); sub(/^0*/, "0x", $1); at[$3] = $1; next }
		$3 ~ /^(proved|wrong|missing|undecided)_/ { names[$3] }
		END { for (name in names) { split(name, words, "_")
			print name, words[1], words[1] == "wrong" ? at[name] : "" } }' | sort)"
}

@test "each case has its result, in an object, a library and a program" {
	for arch in x86_64 aarch64 riscv64; do
		"$arch-linux-gnu-gcc" -c "$BATS_TEST_DIRNAME/cases/$arch.S" -o cases.o
		"$arch-linux-gnu-gcc" -shared -nostdlib cases.o -o cases.so
		"$arch-linux-gnu-gcc" -static -nostdlib -Wl,-e,0,--defsym,g=0x10000 cases.o -o cases
		for file in cases.o cases.so cases; do
			check_cases $file
		done
		llvm-strip cases.so -o stripped.so
		same "$(query .unwind stripped.so)" "$(query .unwind cases.so)"
	done
}

@test "a cold part is judged where its function jumps to it, and only if it is that function's" {
	sed 's/\.cfi_def_cfa_offset 16$/.cfi_def_cfa_offset 32/' "$BATS_TEST_DIRNAME/cases/x86_64.S" >cold.S
	sed -i 's/^\tnop .*//' cold.S
	gcc -c -I"$BATS_TEST_DIRNAME/cases" cold.S
	same "$(query '.problems[].name | select(test("cold"))' cold.o)" proved_with_cold_part.cold
	objcopy --redefine-sym proved_with_cold_part.cold=other.cold cold.o
	same "$(query '.unwind_functions[].name | select(test("cold"))' cold.o)" other.cold
}

@test "compiled code is proved, with exceptions, each kind of PLT and signed return addresses" {
	for command in 'g++ -O2' 'g++ -Os -no-pie -fcf-protection -Wl,-z,ibtplt' 'clang++ -O2 -fuse-ld=lld' \
		'aarch64-linux-gnu-g++ -O2 -mbranch-protection=standard' 'riscv64-linux-gnu-g++ -O2'; do
		$command "$tests/verify/programs/exceptions.cpp" -o app
		same "$command $(query '.unwind | .proved > 3, .wrong, .missing, .undecided' app | xargs)" \
			"$command true 0 0 0"
	done
}

@test "rows that are exact only at calls are one finding for the file, and --all lists the functions" {
	clang-14 --target=aarch64-linux-gnu -O1 -c "$tests/audit/programs/shapes_of_calls.c" -o app.o
	for i in {1..300}; do
		write_function "f$i" '.cfi_startproc; push %rax; nop; .cfi_def_cfa_offset 16; pop %rax
			.cfi_def_cfa_offset 8; ret; .cfi_endproc'
	done | gcc -c -xassembler - -o late.o
	for file in app.o late.o; do
		same "$(query '.unwind.wrong > 3, (.problems[] | .name, (.message | test("only at calls")))' $file | xargs)" 'true null true'
	done
	same "$(query '[.unwind_functions[] | select(.result == "wrong")] | length' --all late.o)" 300
}

@test "a directive that is dropped or changed is found" {
	for arch in x86_64 aarch64 riscv64; do
		"$arch-linux-gnu-gcc" -O2 -fasynchronous-unwind-tables -S "$tests/verify/programs/workload.c" -o calls.s
		"$tools/mutate_directives" $arch 1 60 calls.s
	done
}

# witness COUNTS ARCH COMPILER [ARGUMENT...]
witness() {
	"$tests/audit/tools/record" "${@:2}" >recording
	run -0 "$FPCC_BUILD/tests/unwind/compare_with_recording" <recording
	[[ $output =~ $1 ]]
}

@test "a PLT's expression is held against each stub" {
	echo 'int puts(const char *); int main(void) { return puts(""); }' | gcc -xc - -o app
	python3 -c 'import sys; sys.stdout.buffer.write(open("app", "rb").read().replace(
		b"\x3f\x1a\x3b\x2a", b"\x3f\x1a\x36\x2a"))' >early
	run -0 fpcheck unwind app
	run -1 fpcheck unwind early
	[[ $output == *'+0x16: wrong: '*'the CFA is rsp+16, but it is rsp+8'* ]]
}

@test "a single-stepped run agrees with each instruction that is proved or wrong" {
	local calls=$tests/audit/programs/shapes_of_calls.c
	witness '^[0-9]{3,} proved, [0-9]+ wrong, 0 undecided' x86_64 gcc -O2 -Wl,-z,now "$calls"
	witness '^[0-9]{3,} proved, [1-9][0-9]+ wrong' aarch64 clang-14 --target=aarch64-linux-gnu -O2 -Wl,-z,now "$calls"
}

@test "a function with many jumps back is proved, and one past the limit is undecided" {
	awk 'BEGIN { print ".globl f; .type f, @function; f: .cfi_startproc"
		for (i = 0; i < 30000; i++) print ".L" i ": inc %eax"
		for (i = 0; i < 30000; i++) print "jz .L" i
		print "ret; .cfi_endproc; .size f, . - f" }' | gcc -c -xassembler - -o tangle.o
	same "$(query .unwind.proved tangle.o)" 1
	awk 'BEGIN { print ".globl f; .type f, @function; f: .cfi_startproc; .rept 270000; jz .+2; .endr"
		print "ret; .cfi_endproc; .size f, . - f" }' | gcc -c -xassembler - -o large.o
	[[ $(query '.unwind_functions[0].cause' large.o) == *'too large'* ]]
}
