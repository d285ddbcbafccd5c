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

@test "the wrappers that clang gives coroutines at -O0 are exempt, and hide no other function" {
	for flags in "" -fno-exceptions -fsanitize=undefined --target=aarch64-linux-gnu; do
		clang++-19 -std=c++20 -O0 "${FRAMES[@]}" $flags -c "$programs/coroutine.cpp"
		assert_proven coroutine.o
		[[ $(query '[.functions[] | select(.reason == "compiler-helper")] | length' coroutine.o) == 3 ]]
	done
	clang++-19 -std=c++20 -O0 "${FRAMES[@]}" "$programs/coroutine.cpp" -o program
	fpcheck program
	clang++-19 -std=c++20 -O0 -fomit-frame-pointer -c "$programs/coroutine.cpp"
	[[ $(verdict_of coroutine.o _Z5startv) == "violation call-without-frame" ]]
}

@test "compact relocations give the verdicts of ordinary ones" {
	for arch in x86_64 aarch64 riscv64; do
		for flag in -fomit-frame-pointer -fno-omit-frame-pointer; do
			clang-19 --target=$arch-linux-gnu -O2 $flag -c "$programs/shapes.c" -o plain.o
			clang-19 --target=$arch-linux-gnu -O2 $flag -Wa,--crel,--allow-experimental-crel \
				-c "$programs/shapes.c" -o compact.o
			llvm-readelf-19 -S compact.o | grep -q CREL
			[[ $(query .functions compact.o) == "$(query .functions plain.o)" ]]
		done
		[[ $(query .status compact.o) == pass ]]
	done
}

@test "Zig's debug builds pass, with their tables in the code and stale bytes between functions" {
	[[ -n ${FPCC_TEST_ZIG-} ]] || command -v micromamba >/dev/null ||
		skip "Debian has no zig: install micromamba, or set FPCC_TEST_ZIG"
	zig=${FPCC_TEST_ZIG:-$("$BATS_TEST_DIRNAME/../../scripts/fetch-conda" zig=0.15)/bin/zig}
	# It builds its runtime on first use.
	export ZIG_GLOBAL_CACHE_DIR=${FPCC_SOURCE_CACHE:-$HOME/.cache/fpcc-sources}/zig-cache
	echo 'pub fn main() void {}' >main.zig
	"$zig" build-exe main.zig
	assert_proven main
	"$zig" build-obj main.zig
	assert_proven main.o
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

@test "a function of no size may share its address with another function's cold part" {
	echo 'void die(int) __attribute__((cold, noreturn)); int work(int);
		void never(void) { __builtin_unreachable(); }
		int g(int a) { int b = work(a); if (b < 0) die(b); return work(b) + a; }' >empty.c
	for compiler in gcc {aarch64,riscv64}-linux-gnu-gcc; do
		$compiler -O2 -freorder-blocks-and-partition -fno-omit-frame-pointer -fPIC -shared empty.c -o empty.so
		assert_proven empty.so
	done
}

@test "a Cortex-A53 erratum veneer is part of the function that it patches, with any linker" {
	echo '.balign 4096; .rept 1020; nop; .endr; .globl g; .type g, %function
		g: stp x29, x30, [sp, #-16]!; mov x29, sp; adrp x0, far; ldr x1, [x2]; ldr x0, [x0, :lo12:far]
		bl outside; ldp x29, x30, [sp], #16; ret; .size g, . - g
		.bss; .skip 0x400000; .balign 8; far: .skip 8' | aarch64-linux-gnu-as -o patched.o
	for linker in aarch64-linux-gnu-ld{,.gold} ld.lld; do
		$linker -shared --fix-cortex-a53-843419 patched.o -o patched.so
		aarch64-linux-gnu-objdump -d patched.so | grep -A1 'ldr.x1,' | grep -P '\tb\t'
		assert_proven patched.so
	done
}

@test "PAuth_LR's return signing keeps the frame" {
	prove_shapes "clang-19 --target=aarch64-linux-gnu ${FRAMES[*]} -march=armv9.5-a+pauth-lr" \
		"-O2 -mbranch-protection=pac-ret+pc"
	llvm-objdump-19 -d shapes.o | grep -q sppc
}

@test "APX code is judged" {
	echo 'long e(long);
		long g(long a, long b, long c, long d) { return e(a) * b + e(c) * d + e(a + d) * c; }' >apx.c
	clang-19 -mapxf -O2 -c apx.c
	[[ $(verdict_of apx.o g) == violation* ]]
	clang-19 -mapxf -O2 "${FRAMES[@]}" -fPIC -shared -fuse-ld=lld-19 apx.c "$programs/shapes.c" -o apx.so
	llvm-objdump-19 -d apx.so | grep -q push2
	assert_proven apx.so
}

@test "__fentry__ through a register comes before the prologue too" {
	echo 'int e(int (*)(int)); int g(int a) { int n(int b) { return e(0) + a + b; } return e(n); }' >nested.c
	for model in small large; do
		gcc -O2 "${FRAMES[@]}" -pg -mfentry -mcmodel=$model -fno-pie -c nested.c
		assert_proven nested.o
	done
}

@test "asm goto is followed at every level, on every architecture" {
	for target in x86_64:jmp aarch64:b riscv64:j; do
		echo "int e(int); int g(int a) { __asm__ goto(\"${target#*:} %l0\" :::: out); return e(a); out: return e(1) + 1; }" >goto.c
		for compiler in "${target%:*}-linux-gnu-gcc" "clang --target=${target%:*}-linux-gnu"; do
			for level in -O0 -O2; do
				$compiler $level -fno-omit-frame-pointer -c goto.c
				assert_proven goto.o
			done
		done
	done
}

@test "stripping hides no frameless function that is local, on any architecture" {
	echo 'int e(int); int a(int x) { return e(x) + 1; } int b(int x) { return e(x) + x; }
		int c(int x) { return a(x) + b(x); }' >local.c
	for arch in x86_64 aarch64 riscv64; do
		clang-19 --target=$arch-linux-gnu -O2 -fno-inline -fomit-frame-pointer -fvisibility=hidden -fPIC \
			-shared -fuse-ld=lld-19 local.c -o local.so
		llvm-strip local.so -o stripped.so
		[[ $(query .counts.violation local.so) == 3 && $(query .counts.violation stripped.so) == 3 ]]
	done
}

@test "gcc's naked function, which it gives a frame and no epilogue, is a violation" {
	echo '__attribute__((naked)) void g(void) { __asm__("bl e; ret" ::: "x30"); }' >naked.c
	aarch64-linux-gnu-gcc -w -O2 "${FRAMES[@]}" -fPIC -shared naked.c -o naked.so
	[[ $(verdict_of naked.so g) == "violation bad-frame" ]]
}

@test "_start is an entry point in an object too" {
	for compiler in gcc {aarch64,riscv64}-linux-gnu-gcc; do
		[[ $(verdict_of "$($compiler -print-file-name=crt1.o)" _start) == "exempt entry-point" ]]
	done
}

@test "the words that -fsanitize=function and kcfi put before a function are data" {
	for arch in x86_64 aarch64 riscv64; do
		prove_shapes "clang-19 --target=$arch-linux-gnu ${FRAMES[*]} -O2" \
			"-fsanitize=function -fsanitize-trap=function" -fsanitize=kcfi
	done
}

@test "generated programs pass with frames, and agree with their unwind tables without" {
	"$BATS_TEST_DIRNAME/../generated/run" fpcheck 0 24
}

jdk_library() {
	echo "$(dirname "$(realpath "$(command -v javac)")")/../lib/$1"
}

@test "the short cuts agree with the plain ways on real code with frames" {
	assert_agreement 15000 "$built_tools/compare_short_cuts" "$(jdk_library server/libjvm.so)"
	assert_agreement 4000 "$built_tools/compare_short_cuts" /usr/aarch64-linux-gnu/lib/lib{c,stdc++}.so.6
	for level in 0 1 2 s; do
		riscv64-linux-gnu-gcc -O$level -fno-omit-frame-pointer -c "$programs/shapes.c" -o gcc$level.o
		clang --target=riscv64-linux-gnu -O$level "${FRAMES[@]}" -c "$programs/shapes.c" -o clang$level.o
	done
	assert_agreement 40 "$built_tools/compare_short_cuts" ./*.o
}

@test "the short cuts agree with the plain ways on real code without frames" {
	"$built_tools/compare_short_cuts" /usr/{lib/x86_64-linux-gnu,riscv64-linux-gnu/lib}/lib{c,stdc++}.so.6
}

@test "the short cuts agree on a processor without AVX2 too" {
	assert_agreement 200 qemu-x86_64 -cpu Nehalem "$built_tools/compare_short_cuts" \
		/usr/lib/x86_64-linux-gnu/libc.so.6 "$(jdk_library libawt.so)"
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
