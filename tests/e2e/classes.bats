#!/usr/bin/env bats
# The class of each function: who wrote it, and whose file it came in.
# shellcheck disable=SC2016 # a dollar sign in assembly is no variable

load helpers
load links

setup() {
	enter_sandbox
	write_program
}

lose_marks() {
	strip --strip-unneeded -R .comment "$@"
}

@test "assembly stays assembly after ld -r, and compiled code beside it stays compiled" {
	assembly late 'push %rbp; .cfi_startproc; mov %rdi,%rbp; pop %rbp; ret; .cfi_endproc' >late.s
	assembly bare 'call puts@PLT; ret' >bare.s
	assembly neat "$FAULTLESS_CALL" >neat.s
	fpcc -O2 -fPIC -c late.s bare.s neat.s main.c
	for linker in ld.bfd ld.gold ld.lld; do
		$linker -r main.o old.o late.o bare.o neat.o -o merged.o
		classes_are "bare=assembly late=assembly neat=compiled old=compiled" fpcc -shared merged.o
	done
	fpcc -g -c neat.s
	ld -r main.o old.o neat.o -o merged.o
	ar rc libmerged.a merged.o
	for flag in -g -s; do
		classes_are "neat=assembly old=compiled" fpcc $flag libmerged.a
	done
}

@test "glibc's kinds of assembly are known among merged sources that have no frames to show" {
	assembly switches '.cfi_startproc; mov %rbx,%rsp; call leaf; hlt; .cfi_endproc' >switches.s
	assembly hook '.cfi_startproc; push %r8; .cfi_def_cfa_offset 16; .cfi_offset r8, -16
		call leaf; pop %r8; .cfi_def_cfa_offset 8; ret; .cfi_endproc' >hook.s
	cat >leaf.c <<-'C'
		__attribute__((visibility("hidden"), noinline)) int leaf(int x) { return x * 3; }
	C
	cat >frameless.c <<-'C'
		int puts(const char *);
		__attribute__((noinline)) static int own(int x) { return x * 3; }
		int unaligned(int x) { return own(x) + 1; }
		__attribute__((no_caller_saved_registers)) void keeps_all(void) { puts(""); }
	C
	fpcc -O2 -fPIC -c switches.s hook.s leaf.c
	gcc -O2 -fPIC -mgeneral-regs-only -c frameless.c
	ld -r leaf.o frameless.o switches.o hook.o -o merged.o
	classes_are "hook=assembly keeps_all=compiled switches=assembly unaligned=compiled" fpcc -shared merged.o
}

@test "compiled code stays compiled after ld -r, though it is stripped or has no unwind rows" {
	fpcc -O2 -fPIC -c main.c
	strip -g old.o -o stripped.o
	gcc -O2 -fPIC -fno-asynchronous-unwind-tables -c old.c -o no-rows.o
	for object in stripped.o no-rows.o; do
		ld -r main.o $object -o merged.o
		classes_are "old=compiled" fpcc -shared merged.o
	done
}

@test "top-level assembly is assembly, and a function that asks for no frame is not" {
	{
		echo 'int puts(const char *);'
		echo '__attribute__((optimize("omit-frame-pointer"))) int asked(void) { return puts("") + 1; }'
		for function in "$(assembly rows '.cfi_startproc; push %rbp; mov %rdi,%rbp; pop %rbp; ret; .cfi_endproc')" \
			"$(assembly bare 'call puts@PLT; ret')" "$(assembly neat "$FAULTLESS_CALL")"; do
			echo "__asm__($(sed '$d' <<<"$function" | jq -Rs .));"
		done
	} >both.c
	classes_are "asked=compiled bare=assembly neat=assembly rows=assembly" fpcc -O2 -g -fPIC -shared both.c
	fpcc -O2 -g -fPIC -c both.c
	classes_are "asked=compiled bare=assembly neat=assembly rows=assembly" fpcc -shared both.o
	fpcc clang -w -O2 -g -fPIC -c both.c
	classes_are "bare=assembly neat=assembly rows=assembly" fpcc -shared both.o
	# Without debug info nothing tells faultless assembly from compiled code, so it fails closed.
	fpcc -O2 -fPIC -c both.c
	classes_are "asked=compiled bare=assembly neat=compiled rows=assembly" fpcc -shared both.o
	sed -i '1i #pragma GCC optimize("omit-frame-pointer")' old.c
	run -1 fpcc -O2 main.c old.c
}

@test "inline assembly is assembly, in a function with a frame and in a leaf" {
	cat >inline.c <<-'C'
		int puts(const char *);
		int framed(long x) {
			__asm__ volatile("mov %%rbp,%%r15; mov %0,%%rbp; call puts@PLT; mov %%r15,%%rbp" :: "r"(x) : "r15");
			return puts("") + 1;
		}
		void calls(void) { __asm__ volatile("call puts@PLT"); }
		void borrows(long x) { __asm__ volatile("push %%rbp; mov %0,%%rbp; pop %%rbp" :: "r"(x)); }
	C
	for flag in -g0 -g; do
		fpcc -O2 $flag -fPIC -c inline.c
		classes_are "borrows=assembly calls=assembly framed=assembly" fpcc -shared inline.o
	done
	classes_are "borrows=assembly framed=assembly" fpcc clang -O2 -fPIC -shared inline.c
	run -0 fpcc -O2 -flto -fPIC -shared inline.c
	says "warning"
}

@test "inline assembly is assembly on AArch64 too" {
	cat >inline.c <<-'C'
		int puts(const char *);
		int framed(long x) {
			int r = puts("");
			__asm__ volatile("mov x19, x29; mov x29, %0; bl puts; mov x29, x19" :: "r"(x) : "x19");
			return r + 1;
		}
	C
	fpcc aarch64-linux-gnu-gcc -O2 -fPIC -c inline.c
	aarch64-linux-gnu-gcc -O2 -fPIC -fomit-frame-pointer -c old.c
	classes_are "framed=assembly old=compiled" fpcc aarch64-linux-gnu-gcc -shared inline.o old.o
}

@test "compiled code stays compiled without its .comment section and its file's name" {
	echo 'int ext(int); int plain(int a) { return ext(a) + ext(a + 1); }' >plain.c
	cat >busy.c <<-'C'
		#define EACH(f) f(0) f(1) f(2) f(3) f(4) f(5) f(6) f(7) f(8) f(9) f(10) f(11) f(12) f(13)
		#define LOAD(i) long v##i = p[i];
		#define STORE(i) p[i] = v##i;
		void busy(volatile long *p) { EACH(LOAD) EACH(STORE) }
		int calls_back(int (*f)(void)) { return f() + 1; }
	C
	for cc in "gcc -O2" "gcc -Os" "clang -O2"; do
		$cc -fPIC -c old.c plain.c busy.c
		lose_marks old.o plain.o busy.o
		ar rc libmine.a old.o plain.o busy.o
		classes_are "busy=compiled calls_back=compiled old=compiled plain=compiled" \
			fpcc -shared -Wl,--whole-archive libmine.a -Wl,--no-whole-archive
	done
}

@test "compiled code stays compiled when the link drops all unwind tables" {
	echo 'SECTIONS { /DISCARD/ : { *(.eh_frame) } } INSERT BEFORE .text;' >drop.ld
	assembly bare 'call puts@PLT; ret' | gcc -xassembler -c - -o bare.o
	classes_are "bare=assembly old=compiled" fpcc -T drop.ld main.c old.o bare.o
}

@test "members that share a name are told apart in a stripped link" {
	mkdir hand
	assembly bare 'call puts@PLT; ret' | gcc -xassembler -c - -o hand/old.o
	for members in "old.o hand/old.o" "hand/old.o old.o"; do
		rm -f libsame.a
		# shellcheck disable=SC2086
		ar qc libsame.a $members
		classes_are "bare=assembly old=compiled" fpcc -s -u bare main.c libsame.a
	done
}

@test "an unmarked object is assembly if it calls nothing outside, or has no unwind entry" {
	assembly neat "$FAULTLESS_CALL" | gcc -xassembler -c - -o calls.o
	assembly alone '.cfi_startproc; push %rbx; .cfi_def_cfa_offset 16; .cfi_offset rbx, -16
		push %rbp; .cfi_def_cfa_offset 24; .cfi_offset rbp, -24; mov %rdi,%rbp
		pop %rbp; pop %rbx; ret; .cfi_endproc' | gcc -xassembler -c - -o stays.o
	assembly bare 'call puts@PLT; ret' | gcc -xassembler -c - -o rowless.o
	classes_are "alone=assembly bare=assembly neat=compiled" fpcc -shared calls.o stays.o rowless.o
}

@test "an unmarked member is assembly if its archive was not stripped of its marks" {
	assembly _ZGVbN2v_neat "$FAULTLESS_CALL" | gcc -xassembler -c - -o neat.o
	ar rc libboth.a neat.o old.o
	link=(fpcc -shared "-Wl,--whole-archive" libboth.a "-Wl,--no-whole-archive")
	classes_are "_ZGVbN2v_neat=assembly old=compiled" "${link[@]}"
	lose_marks libboth.a
	classes_are "_ZGVbN2v_neat=compiled old=compiled" "${link[@]}"
}

@test "faultless assembly is known by its source, also behind a prefix or in the folder of libtool" {
	mkdir .libs
	assembly near "$FAULTLESS_CALL" >near.S
	for object in near.o .libs/near.o libcrypto-shlib-near.o .libs/libx_la-near.o; do
		fpcc -c near.S -o $object
		classes_are "near=assembly" fpcc -shared $object
	done
}

@test "a probe's label or an embedded file does not make a stripped object assembly" {
	echo 'int other(int); int plain(int x) { return other(x) + 1; }' >plain.c
	for binding in .weak .globl; do
		echo "__asm__(\".pushsection .rodata; $binding base; base: .byte 0; .popsection\");" |
			cat - plain.c | gcc -O2 -fPIC -xc -c - -o labelled.o
		lose_marks labelled.o
		classes_are "plain=compiled" fpcc -shared labelled.o
	done
}

@test "a compiler's rare ways to call are not taken for assembly" {
	cat >rare.c <<-'C'
		#define KEEPS __attribute__((no_caller_saved_registers))
		KEEPS void sink(long, long, long, long, long);
		KEEPS void hook(long a) { sink(a, 1, 2, 3, 4); sink(a, a, a, a, a); }
		__attribute__((noinline)) static long own(long x) { return x * 3; }
		long flags(long x) { long f; __asm__ volatile("pushfq; pop %0" : "=r"(f)); return own(x) + f; }
	C
	gcc -O2 -fPIC -mgeneral-regs-only -c rare.c
	classes_are "flags=compiled hook=compiled" fpcc -shared rare.o
}

@test "assembly stays assembly in a stripped archive that is far from its source" {
	assembly kernel '.cfi_startproc; push %rbx; .cfi_adjust_cfa_offset 8; .cfi_offset rbx,-16
		push %rbp; .cfi_adjust_cfa_offset 8; .cfi_offset rbp,-24; mov %rdi,%rbp
		pop %rbp; pop %rbx; ret; .cfi_endproc' | gcc -xassembler -c - -o kernel.o
	assembly bare 'call puts@PLT; ret' | gcc -xassembler -c - -o bare.o
	assembly named "$FAULTLESS_CALL" | gcc -xassembler -c - -o named.S.o
	lose_marks kernel.o bare.o named.S.o
	assembly tabled "$FAULTLESS_CALL; .pushsection .rodata; one: .quad 1; .popsection" |
		gcc -xassembler -c - -o tabled.o
	ar rc libhand.a kernel.o bare.o named.S.o tabled.o
	classes_are "bare=assembly kernel=assembly named=assembly tabled=assembly" \
		fpcc -shared -Wl,--whole-archive libhand.a -Wl,--no-whole-archive
}

@test "a rollout in two phases: a library is prebuilt by its place, whatever its marks" {
	mkdir -p sysroot/usr/lib/extra mine
	assembly hand 'call puts@PLT; ret' | gcc -xassembler -c - -o hand.o
	ar rc sysroot/usr/lib/extra/libold.a old.o hand.o
	lose_marks old.o
	ar rc mine/libold.a old.o
	link=(fpld --sysroot="$PWD/sysroot" -shared -u old -u hand -lold)
	classes_are "hand=assembly old=prebuilt" "${link[@]}" -Lsysroot/usr/lib/extra
	printf '[severity]\nprebuilt = warning\n' >.fpcc.ini
	run -0 "${link[@]}" -Lsysroot/usr/lib/extra
	run -1 "${link[@]}" -Lmine
	rm .fpcc.ini
	run -1 "${link[@]}" -Lsysroot/usr/lib/extra
}

@test "a user's library is not the toolchain's in a directory of -B or LIBRARY_PATH" {
	mkdir lib
	ar rc lib/libutil.a old.o
	for option in "-B lib" -Blib/ "--prefix=$PWD/lib"; do
		# shellcheck disable=SC2086
		run -1 fpcc $option main.c -lutil
	done
	run -0 fpcc -B /usr/lib/x86_64-linux-gnu -static main.c old.c
	mv lib/libutil.a lib/libunwind.a
	LIBRARY_PATH=lib run -1 fpcc main.c lib/libunwind.a
}

@test "a project's bindings for another language are not that language's runtime" {
	for library in libmine/ocaml/libmine_stubs.a libmine/ghc/libHSmine.a; do
		mkdir -p "$(dirname $library)"
		ar rc $library old.o
		run -1 fpcc main.c $library
		says "in $library(old.o):"
	done
}

@test "an unused archive that defines the same name excuses nothing" {
	sed -i 's/int old/__attribute__((noinline, optimize("omit-frame-pointer"))) &/' old.c
	gcc -O2 -S old.c -o - | grep -v '\.file\|\.ident' >twin.s
	gcc -c twin.s
	ar rc libunused.a twin.o
	run -1 fpcc -O2 main.c old.c libunused.a
	says "in old.c:"
	fpcc -O2 -c main.c old.c
	run -1 fpcc main.o old.o libunused.a
	says "in old.o:"
	size=$((0x$(nm -S old.o | awk '$4 == "old" { print $2 }')))
	assembly old ".fill $size,1,0xc3" | gcc -xassembler -c - -o twin.o
	ar rc libunused.a twin.o
	fpcc -O2 -flto -c old.c
	run -1 fpcc -O2 -flto main.o old.o libunused.a
}

@test "a compiler that has no flag for frames gets one line" {
	echo "begin writeln('x') end." >app.pas
	run -0 fpenv fpc -v0 -l- app.pas
	says "warning: app:" "Free Pascal has no flag"
	[[ ${#lines[@]} == 1 && $(./app) == x ]]
}

@test "a stripped static program is linked once, and is the same as without fpcc" {
	count_links
	ignore_toolchain
	fpcc -O2 -c main.c old.c
	for inputs in "main.o old.o" "main.c old.c"; do
		rm -f links
		# shellcheck disable=SC2086
		silently fpcc -Bcounting -O2 -static -s $inputs
		[[ $(wc -l <links) == 1 && -z $(ls "$TMPDIR") ]]
	done
	gcc -O2 "${FRAME_FLAGS[@]}" -static -s main.c old.c -o theirs
	cmp a.out theirs
	silently fpcc -static -s main.o old.o -Wl,-Map,own.map
	grep -q old.o own.map
}

@test "thousands of copies of a static function are told apart in one link" {
	count_links
	echo 'int puts(const char *); static __attribute__((used)) int own(void) { return puts("") + 1; }' >own.c
	gcc -O2 -fPIC -c own.c
	# shellcheck disable=SC2046
	ar qc libmany.a $(yes own.o | head -n 3000)
	run -1 fpcc -Bcounting -shared -Wl,--whole-archive libmany.a -Wl,--no-whole-archive
	says "3000 of" "libmany.a(own.o):"
	[[ $(wc -l <links) == 1 ]]
}
