#!/usr/bin/env bats
# Command lines, shims and signals.

bats_require_minimum_version 1.5.0

setup() {
	PATH=$FPCC_BIN:$PATH
	export XDG_CACHE_HOME=$BATS_TEST_TMPDIR CCACHE_DIR=$BATS_TEST_TMPDIR/ccache
	cd "$BATS_TEST_TMPDIR" || return
	echo 'int puts(const char *); int main(void) { return puts("") < 0; }' >main.c
}

@test "every spelling of the omit flags loses, also in a response file or a pipe" {
	for flags in --omit-frame-pointer '-Xclang -mframe-pointer=none' -Wp,-DX,-mframe-pointer=none; do
		cc=clang
		[[ $flags != --* ]] || cc=gcc
		echo "-O2 $flags main.c" >flags
		fpcc $cc @flags
		fpcc $cc @<(cat flags)
		fpcheck a.out
	done
}

@test "assembly and queries are left alone" {
	touch empty.s
	fpcc clang -Werror -c empty.s
	[[ $(fpcc gcc -v 2>&1) == "$(/usr/bin/gcc -v 2>&1)" ]]
}

@test "source on stdin survives a second link" {
	fpcc -O2 -static -s -x c - <main.c
	./a.out
}

@test "a shim works on either side of ccache's" {
	mkdir shims
	ln -s "$FPCC_BIN/fpcc" shims/gcc
	for order in "$PWD/shims:/usr/lib/ccache" "/usr/lib/ccache:$PWD/shims"; do
		PATH=$order:$PATH gcc -O2 -c main.c
		gcc main.o
		fpcheck a.out
	done
}

@test "a linker that is killed kills the wrapper the same way" {
	printf '#!/bin/sh\nkill -TERM $$\n' >dying
	chmod +x dying
	FPCC_LD=./dying run -143 fpld main.o
}
