#!/usr/bin/env bats
# What real compilers and linkers make with frame pointers passes; what they make without fails.
# shellcheck source=tests/verify/common.bash
source "$BATS_TEST_DIRNAME/common.bash"

# prove_shapes "COMPILER" "FLAGS"...: as an object and as a library, for each set of flags.
prove_shapes() {
	local compiler flags
	read -ra compiler <<<"$1"
	for set in "${@:2}"; do
		read -ra flags <<<"$set"
		echo "$1 $set"
		"${compiler[@]}" "${flags[@]}" -fPIC -c "$programs/shapes.c"
		assert_proven shapes.o
		"${compiler[@]}" "${flags[@]}" -w -shared shapes.o -o shapes.so
		assert_proven shapes.so
	done
}

@test "gcc on x86-64" {
	prove_shapes "gcc ${FRAMES[*]}" -O0 -O1 -O2 -O3 -Os "-O2 -ffunction-sections -fno-plt" \
		"-O2 -mtls-dialect=gnu2" "-O2 -fstack-clash-protection -fcf-protection -fstack-protector-all" \
		"-O2 -mforce-drap" "-O2 -pg -mfentry" "-O2 -fpatchable-function-entry=7,2" \
		"-O2 -mindirect-branch=thunk -mfunction-return=thunk" \
		"-O2 -mindirect-branch=thunk-inline -mfunction-return=thunk-inline" \
		"-O1 -fno-asynchronous-unwind-tables"
}

@test "clang on x86-64" {
	prove_shapes "clang ${FRAMES[*]}" -O0 -O2 -Oz "-O2 -fno-asynchronous-unwind-tables" \
		"-O2 -mretpoline" "-O2 -fstack-clash-protection -fcf-protection" "-O2 -pg -mfentry"
}

@test "gcc and clang on AArch64" {
	prove_shapes "aarch64-linux-gnu-gcc ${FRAMES[*]}" -O0 -O2 \
		"-O2 -mbranch-protection=standard -fstack-clash-protection -freorder-blocks-and-partition" \
		"-Os -fno-asynchronous-unwind-tables -fno-unwind-tables"
	prove_shapes "clang --target=aarch64-linux-gnu ${FRAMES[*]}" -O0 -O2 -Oz
}

@test "gcc and clang on RISC-V" {
	prove_shapes "riscv64-linux-gnu-gcc -fno-omit-frame-pointer" -O0 -O2 \
		"-Os -msave-restore -fasynchronous-unwind-tables"
	prove_shapes "clang --target=riscv64-linux-gnu ${FRAMES[*]}" -O0 -O2 "-Os -msave-restore"
}

@test "instrumented objects pass, with the helpers that the compiler invents" {
	for compiler in gcc clang; do
		for flags in -fsplit-stack -fsanitize=address,undefined -fsanitize=thread --coverage -fprofile-generate; do
			echo "$compiler $flags"
			"$compiler" -O2 "${FRAMES[@]}" "$flags" -c "$programs/shapes.c"
			assert_proven shapes.o
		done
	done
}

@test "C++ with exceptions passes with every linker, and with folded functions" {
	for compiler in g++ clang++; do
		"$compiler" -O2 "${FRAMES[@]}" -ffunction-sections -c "$programs/exceptions.cpp"
		assert_proven exceptions.o
		for linker in bfd gold\ -Wl,--icf=all lld\ -Wl,--icf=all mold; do
			echo "$compiler $linker"
			# shellcheck disable=SC2086 # a linker and its option
			"$compiler" exceptions.o -fuse-ld=$linker -o program
			assert_proven program
		done
	done
}

@test "the compiler's start-up code hides no other local function, with any linker" {
	echo '.type quiet, @function; quiet: call *%rax; ret; .size quiet, . - quiet' |
		as --noexecstack -o quiet.o
	for linker in bfd gold lld mold; do
		gcc -shared -fuse-ld=$linker quiet.o -o library.so
		[[ $(verdict_of library.so quiet) == "violation call-without-frame" ]]
		[[ $(verdict_of library.so frame_dummy) == "exempt crtstuff" ]]
	done
}

@test "pieces that clang outlines from prologues pass, with and without their names" {
	for i in {1..8}; do
		echo "int use(long); long f$i(long a, long b, long c, long d, long e) { use($i); use(a); use(b); use(c); use(d); return use(e) + $i; }"
	done >alike.c
	clang --target=aarch64-linux-gnu -Oz "${FRAMES[@]}" -fPIC -shared alike.c -o alike.so
	nm alike.so | grep -q OUTLINED_FUNCTION
	assert_proven alike.so
}

@test "LTO and profile-guided builds pass" {
	gcc -O2 "${FRAMES[@]}" -fprofile-generate "$programs/workload.c" -o workload
	./workload
	gcc -O2 "${FRAMES[@]}" -fprofile-use -flto "$programs/workload.c" -o workload
	assert_proven workload
}

@test "clang's resolver for target_clones is exempt, stripped or not" {
	echo '__attribute__((target_clones("avx2", "default"))) int twice(int x) { return 2 * x; }
int main(int argc, char **argv) { return twice(argc); }' >clones.c
	clang -O2 "${FRAMES[@]}" clones.c -o clones
	[[ $(verdict_of clones twice.resolver) == "exempt compiler-helper" ]]
	# libgcc's own frameless code is linked in, so the file fails either way.
	strip -o stripped clones
	[[ $(query .counts.violation stripped) == "$(query .counts.violation clones)" ]]
}

@test "inline assembly that clobbers rbp after a perfect prologue is caught" {
	echo 'void spoil(void) { __asm__ volatile("xor %%ebp, %%ebp" ::: "rbp"); }' >spoil.c
	clang -O2 "${FRAMES[@]}" -c spoil.c
	[[ $(verdict_of spoil.o spoil) == "violation clobbered" ]]
}

@test "one frameless function among thousands is found, with or without symbols and tables" {
	for i in {1..3000}; do echo "int puts(const char *); int f$i(void) { return puts(\"\") + $i; }"; done >many.c
	echo 'int f1(void); int odd(void) { return f1() + 1; }' >odd.c
	echo 'int odd(void); int main(void) { return odd() + 1; }' >>many.c
	gcc -O0 -fno-asynchronous-unwind-tables -c many.c
	gcc -O2 -fno-asynchronous-unwind-tables -c odd.c
	gcc many.o odd.o -o program
	[[ $(query '.functions[] | select(.verdict == "violation") | .name' program) == odd ]]
	strip program
	[[ $(query .counts.violation program) == 1 ]]
	(($(query .counts.framed program) > 3000))
}

@test "a file without section headers is judged by its segments" {
	build_broken_app
	llvm-strip --strip-sections app
	[[ $(query .counts.violation app) == 1 ]]
	gcc -O2 "${FRAMES[@]}" main.c parse.c -o app
	llvm-strip --strip-sections app
	fpcheck app
}

@test "musl, which has almost no unwind tables, is judged function by function" {
	run -1 fpcheck /usr/lib/x86_64-linux-musl/libc.so
	[[ $(verdict_of /usr/lib/x86_64-linux-musl/libc.so fopen) == violation* ]]
	[[ $(verdict_of /usr/lib/x86_64-linux-musl/libc.so strlen) == leaf ]]
}

@test "a frameless Rust function is caught, though the standard library has frames" {
	rustc -O -Cforce-frame-pointers=no "$programs/words.rs" -o words
	[[ $(query '.functions[] | select(.name // "" | test("words.*main")) | .verdict' words) == *violation* ]]
}
