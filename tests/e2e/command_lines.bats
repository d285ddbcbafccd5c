#!/usr/bin/env bats
# Command lines reach the real tool with their meaning intact.

load helpers

setup() {
	enter_sandbox
	write_program
}

@test "every spelling of the omit flags loses, also in a response file or a pipe" {
	while read -r cc flags; do
		echo "-O2 $flags -c old.c" >flags
		"$cc" "${FRAME_FLAGS[@]}" @flags
		[[ $(verdict_of old old.o) == violation ]]
		fpcc "$cc" @flags
		[[ $(verdict_of old old.o) == framed ]]
		rm old.o
		fpcc "$cc" @<(cat flags)
		[[ $(verdict_of old old.o) == framed ]]
	done <<-END
		gcc -fomit-frame-pointer
		gcc --omit-frame-pointer
		clang -Xclang -mframe-pointer=none
		clang -Xpreprocessor -mframe-pointer=none
		clang -Wp,-DX,-mframe-pointer=none
	END
}

@test "queries and mistakes give the real tool's output and status" {
	for cc in /usr/bin/gcc /usr/bin/clang; do
		for query in -v --version -dumpmachine -print-search-dirs -print-file-name=libc.a \
			--no-such-flag absent.c @absent; do
			like_the_real $cc $query
		done
		like_the_real $cc
		like_the_real $cc -c main.c -o
		like_the_real $cc -MM main.c
		like_the_real $cc -E main.c
		like_the_real $cc -Werror -c main.c -lm
		[[ $(fpcc $cc -Wl,--version 2>/dev/null) == "GNU ld"* ]]
	done
	like_the_real /usr/bin/clang -cc1 -fsyntax-only main.c
	like_the_real /usr/bin/ld --version
}

@test "clang -Werror finds no unused flag" {
	touch empty.s empty.S empty.h
	silently fpcc clang -Werror -c empty.s empty.S
	silently fpcc clang -Werror empty.h
	silently fpcc clang -Werror -c -- main.c old.c
	silently fpcc clang -Werror main.o old.o
	silently fpcc clang -Werror -S -emit-llvm main.c
	silently fpcc clang -Werror -c main.ll
}

@test "-v and -MD do not hide a link" {
	run -1 fpcc -v main.c old.o
	says "fpcc: error"
	run -1 fpcc -MD main.c old.o
	says "fpcc: error"
}

@test "response files nest, quote, exceed the argv limit and stay unchanged" {
	mv old.c 'o ld.c'
	echo "-fomit-frame-pointer 'o ld.c'" >inner
	echo '-O2 -w main.c @inner' >outer
	seq -f "-DUNUSED=%020000g" 110 >>outer
	sha256sum inner outer >sums
	silently fpcc clang -fuse-ld=lld @outer
	[[ $(verdict_of old a.out) == framed ]]
	echo '-fomit-frame-pointer old.o' >frameless
	sed 's/@inner/@frameless/' outer >refused
	run -1 fpcc clang -fuse-ld=lld @refused
	says "in old.o:"
	sha256sum -c sums
	[[ -z $(ls "$TMPDIR") ]]
}

@test "a looping response file is an error" {
	echo @second >first
	echo @first >second
	run -2 fpcc @first
	[[ $output == "fpcc: error: response file first includes itself: first -> second -> first" ]]
}

@test "source on stdin survives the target probe and a second link" {
	# shellcheck disable=SC2016 # the script expands it
	script unnamed '[ "$1" != -dumpmachine ] || cat >/dev/null; exec gcc "$@"'
	cat main.c old.c | FPCC_CC=./unnamed fpcc -O2 -static -s -x c -
	[[ $(./a.out) == old ]]
}

@test "source in a pipe survives a second link" {
	ignore_toolchain
	silently fpcc -O2 -static -s -x c <(cat main.c old.c)
	[[ $(./a.out) == old ]]
	run -1 fpcc -s old.o -x c <(cat main.c) -Wl,--version-script,<(echo '{ local: *; };')
	says "in old.o:"
}

@test "FPCC_DEBUG prints a command that a shell can run" {
	FPCC_DEBUG=1 run -0 fpcc -O2 -c old.c -o $'it\'s $a\n.o'
	mv it*.o ours
	bash -c "$output"
	cmp ours it*.o
}
