#!/usr/bin/env bats
# The main job, with real compilers and linkers.

bats_require_minimum_version 1.5.0

setup() {
	PATH=$FPCC_BIN:$PATH
	export XDG_CONFIG_HOME=$BATS_TEST_TMPDIR XDG_CACHE_HOME=$BATS_TEST_TMPDIR
	cd "$BATS_TEST_TMPDIR" || return
	echo 'int puts(const char *); int old(void) { return puts("old") < 0; }' >old.c
	echo 'int old(void); int main(void) { return old() > 0; }' >main.c
	gcc -O2 -c old.c
}

silently() {
	run "$@"
	echo "$*: $output"
	[[ $status == 0 && -z $output ]]
}

@test "the output is that of the flags typed by hand" {
	for cc in gcc clang; do
		silently fpcc $cc -O2 -fomit-frame-pointer main.c old.c -o ours
		$cc -O2 -fno-omit-frame-pointer -mno-omit-leaf-frame-pointer main.c old.c -o theirs
		cmp ours theirs
	done
}

@test "a frameless object is named and refused, stripped or not, with every linker" {
	for linker in bfd gold lld mold; do
		for strip in -g -s; do
			run -1 fpcc -O2 -fuse-ld=$linker $strip main.c old.o -o app
			[[ $output == *"in old.o:"*"old+0x"* && ! -e app ]]
		done
	done
}

@test "the printed exemption works once it has a reason" {
	run -1 fpcc main.c old.o
	grep -A2 '\[exempt' <<<"$output" >.fpcc.ini
	run -2 fpcc main.c old.o
	[[ $output == *".fpcc.ini:1: [exempt old] needs a reason" ]]
	sed -i 's/\.\.\./no source/' .fpcc.ini
	silently fpcc main.c old.o
}

@test "an exempt source is accepted at the link" {
	printf '[exempt old]\nsource = old.c\nreason = test\n' >.fpcc.ini
	silently fpcc -O2 main.c old.c
	run -1 fpcheck a.out
	silently fpcc -O2 -c old.c
	rm .fpcc.ini
	silently fpcc main.c old.o
}

@test "the toolchain's own code is not held against a program" {
	for flag in -static '-static -s' --coverage -fsanitize=address -flto; do
		# shellcheck disable=SC2086 # some are two flags
		silently fpcc -O2 $flag main.c old.c
	done
	printf '#include <iostream>\nint main() { std::cout << 1; }\n' >hello.cc
	silently fpc++ -O2 -static-libstdc++ hello.cc
}

@test "a configure probe neither fails nor prints" {
	cp main.c conftest.c
	silently fpcc conftest.c old.o
}

@test "fpld refuses a frameless object" {
	run -1 fpld -shared old.o -o old.so
	[[ $output == *"in old.o:"* && ! -e old.so ]]
}

@test "fprustc gives frames, and refuses a frameless archive" {
	echo 'fn main() { println!("hello"); }' >hello.rs
	silently fprustc -O hello.rs
	ar rc libold.a old.o
	echo 'extern "C" { fn old(); } fn main() { unsafe { old() } }' >calls.rs
	run -1 fprustc -O calls.rs -L. -lstatic=old
	[[ $output == *"libold.a(old.o):"* && ! -e calls ]]
}

@test "bad input gets a message that names the cause" {
	FPCC_CC=absent run -127 fpcc -c main.c
	[[ $output == "fpcc: error: cannot find the real 'absent' on PATH" ]]
	echo @loop >loop
	run -2 fpcc @loop
	[[ $output == *"response file loop includes itself"* ]]
	printf '\xef\xbb\xbf[FPCC]\r\n  Mdoe = warn\r\n' >.fpcc.ini
	run -2 fpcc -c main.c
	[[ $output == *":2: unknown key 'mdoe'; did you mean 'mode'?" ]]
}
