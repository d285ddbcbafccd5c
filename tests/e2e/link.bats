#!/usr/bin/env bats
# What passes a link, what fails it, and what the report says.

load helpers

setup() {
	enter_sandbox
	write_program
}

@test "the output is that of the flags typed by hand" {
	for cc in gcc clang; do
		silently fpcc $cc -O2 -fomit-frame-pointer main.c old.c -o ours
		$cc -O2 "${FRAME_FLAGS[@]}" main.c old.c -o theirs
		cmp ours theirs
	done
}

@test "a frameless object is named and refused, stripped or not, with every linker" {
	for linker in "${LINKERS[@]}"; do
		for flag in -g -s -shared; do
			run -1 fpcc -O2 -fuse-ld="$linker" $flag main.c old.o -o app
			says "app: 1 of" "in old.o:" "old+0x" "call without a frame" "app was removed"
			[[ ! -e app ]]
		done
	done
	[[ -z $(ls "$TMPDIR") ]]
}

@test "archive members are named, also in thin archives and behind linker scripts" {
	ar rc libold.a old.o
	ar rcT libthin.a old.o
	echo 'GROUP ( libold.a )' >libscript.a
	for linker in "${LINKERS[@]}"; do
		for flag in -g -s; do
			for library in old script; do
				run -1 fpcc -fuse-ld="$linker" $flag main.c -L. -l$library
				says "libold.a(old.o):"
			done
			run -1 fpcc -fuse-ld="$linker" $flag main.c -L. -lthin
			says "old.o" "old+0x"
		done
	done
}

@test "a large archive is blamed only for what was linked" {
	head -c 1M /dev/zero >unused.bin
	seq 25000 | sed 's/.*/.globl f&; .type f&, @function; f&: ret; .size f&, 1/' |
		gcc -c -Wa,--noexecstack -xassembler - -o many.o
	ar rc libbig.a old.o many.o unused.bin
	fpcc -c main.c
	fpcc -O2 -c old.c -o mended.o
	for linker in "${LINKERS[@]}"; do
		run -1 fpcc -fuse-ld="$linker" main.o -u f1 libbig.a
		says "a.out: 1 of 250" "libbig.a(old.o):"
		silently fpcc -fuse-ld="$linker" main.o mended.o -u f1 libbig.a
	done
}

@test "a static link blames the user's object alone" {
	for flag in -g -s; do
		run -1 fpcc -static $flag main.c old.o
		says "a.out: 1 of" "in old.o:"
	done
}

@test "neither a function's name nor an archive's makes it the toolchain's" {
	gcc -O2 -Dold=rand -c old.c
	ar rc libgcov.a old.o
	run -1 fpcc -fno-builtin -Dold=rand -static main.c -L. -lgcov
	says "libgcov.a(old.o):" "rand+0x"
}

@test "the report has demangled names and source lines" {
	printf 'extern "C" int puts(const char *);\nint f(int) { return puts("") + 1; }\n' >f.cc
	g++ -O2 -g -fPIC -c f.cc
	run -1 fpc++ -shared f.o
	says "f(int)+0x" "(f.cc:2)"
}

@test "an LTO object from outside the wrapper is refused" {
	sed -i 's/int old/__attribute__((noinline)) &/' old.c
	for cc in gcc clang; do
		$cc -O2 -flto -fomit-frame-pointer -c old.c
		run -1 fpcc $cc -O2 -flto main.c old.o
		says "generated during the link" "old+0x" "with LTO"
	done
}

@test "what outranks the flags is caught, and named as a suspect" {
	CCC_OVERRIDE_OPTIONS='#+-fomit-frame-pointer' run -1 fpcc clang -O2 main.c old.c
	says "in old.c:" CCC_OVERRIDE_OPTIONS
	printf '*cc1_options:\n+ -fomit-frame-pointer\n' >omit.specs
	run -1 fpcc gcc -O2 -specs=omit.specs main.c old.c
	says "in old.c:" "specs file"
	sed -i 's/int old/__attribute__((optimize("omit-frame-pointer"))) &/' old.c
	run -1 fpcc gcc -O2 main.c old.c
	says "in old.c:" 'optimize("omit-frame-pointer")'
}

@test "assembly only warns, from an object or a source" {
	gcc -O2 -S -fno-ident old.c -o - | grep -v '\.file' >hand.s
	gcc -c hand.s
	for input in hand.o hand.s; do
		run -0 fpcc main.c $input
		says "warning" "in $input:"
		./a.out
	done
	printf '[severity]\nassembly = error\n' >.fpcc.ini
	run -1 fpcc main.c hand.o
}

@test "a partial link is judged at the final one" {
	silently fpcc -r old.o -o part.o
	silently fpld -r part.o -o whole.o
	run -1 fpcc main.c whole.o
	says "in whole.o:"
}

@test "the output is found however it is named, and nothing else is removed" {
	echo precious >a.out
	for option in -oapp -Wl,-o,app --output=app -Wl,--outp=app; do
		run -1 fpcc main.c old.o $option
		[[ ! -e app && $(<a.out) == precious ]]
	done
	ln -s /dev/null sink
	silently fpcc main.c old.o -o sink
	[[ -L sink && -c sink ]]
}

@test "a file that the link did not write is not judged" {
	gcc main.c old.o
	cp a.out before
	run -1 fpcc main.c -o other
	says "undefined reference"
	script idle-ld 'exit 0'
	FPCC_LD=./idle-ld silently fpld old.o
	cmp a.out before
}

@test "a link that at once overwrites its last output is judged" {
	gcc -shared old.o -o made.so
	script fast-ld 'cat made.so >a.out'
	for _ in {1..30}; do
		: >a.out
		FPCC_LD=./fast-ld run -1 fpld old.o
		says "old+0x" "a.out was removed"
	done
}

@test "an output that cannot be read is kept, with an error" {
	script bad-ld 'head -c 200 /bin/sh >a.out'
	FPCC_LD=./bad-ld run -2 fpld old.o
	says "cannot verify a.out: truncated ELF file" "kept"
	[[ -s a.out && a.out -ot old.c ]]
	FPCC_MODE=warn FPCC_LD=./bad-ld run -0 fpld old.o
	says "warning: cannot verify"
}

@test "firmware and other formats are logged as unverified" {
	echo 'int puts(const char *s) { return *s; }' | gcc -O2 -xc -c - -o puts.o
	echo 'SECTIONS { . = 0x1000; .text : { *(.text*) } }' >image.ld
	export FPCC_LOG=log
	silently fpld -T image.ld old.o puts.o
	silently fpld -e old --oformat binary old.o puts.o
	[[ $(jq -r .status log | xargs) == "unverified unverified" ]]
}

@test "fpld refuses a frameless object" {
	for linker in "${LINKERS[@]}"; do
		FPCC_LD=ld.$linker run -1 fpld -shared old.o -o old.so
		says "in old.o:" "old+0x"
		[[ ! -e old.so ]]
	done
	fpcc -O2 -fPIC -c old.c
	silently fpld -shared old.o -o old.so
}

@test "odd file names are escaped in the report, and its exemption still works" {
	name=$'we ird;#[*]\e[31m\xff.o'
	mv old.o "$name"
	for flag in -g -s; do
		rm -f .fpcc.ini
		run -1 fpcc $flag main.c "$name"
		[[ $output != *$'\e'* ]]
		paste_exemption
		silently fpcc $flag main.c "$name"
	done
}

@test "newlines and quotes in file names do not hide the toolchain's files" {
	ignore_toolchain
	fpcc -c main.c -o $'ma"\n in.o'
	for cc in gcc clang; do
		silently fpcc $cc -static ma*.o old.c -o $'a"\n pp'
	done
}

@test "the printed exemption stays short, however many objects lack frames" {
	for number in {1..31}; do
		objcopy --redefine-sym "old=old$number" old.o "part$number.o"
	done
	run -1 fpcc -shared part*.o -o libparts.so
	says "more; FPCC_LOG=FILE lists them" "output = libparts.so"
	paste_exemption
	silently fpcc -shared part*.o -o libparts.so
}

@test "copies of inline and static functions are blamed on objects that were linked, in one link" {
	echo 'extern "C" int puts(const char *);
inline int shared() { return puts("") + 1; }
static int own() { return puts("") + 2; }
int NAME() { return shared() + own(); }' >copies.cpp
	for name in unused first second; do
		g++ -O1 -fno-inline -DNAME=$name -c copies.cpp -o $name.o
	done
	objcopy --strip-symbol=_ZL3ownv unused.o
	ar rc libcopies.a unused.o first.o second.o
	echo 'int first(), second(); int main() { return first() + second(); }' >use.cpp
	fpc++ -c use.cpp
	script ld "echo >>links; exec $(command -v ld) \"\$@\""
	run -1 fpc++ -B. use.o libcopies.a
	[[ $output == *"(first.o):"*"own()"*"(second.o):"*"own()"* && $output == *"shared()"* ]]
	[[ $output != *unused.o* && $(wc -l <links) == 1 ]]
}

@test "a stripped link is refused for a function that has no table and no direct caller" {
	echo 'int puts(const char *); int main(void) { return puts("") < 0; }' >alone.c
	gcc -O2 -fno-asynchronous-unwind-tables -c alone.c
	run -1 fpcc -s alone.o
	says "in alone.o:" "main+0x"
}
