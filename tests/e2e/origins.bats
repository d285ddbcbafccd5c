#!/usr/bin/env bats
# Finding where a function came from: what that runs, and what it knows of the toolchain.

load helpers
load links

setup() {
	enter_sandbox
	write_program
	assembly hand "$FAULTLESS_CALL" >hand.s
}

@test "a link that compiles runs once, and its side files are those of the flags typed by hand" {
	count_links
	gcc -c hand.s
	fpcc -O2 -flto -c main.c old.c
	for inputs in "main.c old.c hand.o" "main.c hand.s old.c" "-flto main.c old.c hand.s" \
		"-flto main.o old.o hand.o" "main.o old.o hand.o"; do
		rm -f links ours.txt theirs.txt
		# shellcheck disable=SC2086
		run -0 fpcc -Bcounting -O2 -s -fopt-info-all=ours.txt $inputs -o ours
		says "warning: ours: 1 of" "in hand." "hand+0x4"
		# shellcheck disable=SC2086
		gcc -O2 -s "${FRAME_FLAGS[@]}" -fopt-info-all=theirs.txt $inputs -o theirs
		[[ $(wc -l <links) == 1 && $(wc -l <ours.txt) == "$(wc -l <theirs.txt)" ]]
		cmp ours theirs
	done
}

@test "a second link adds no -g" {
	script gcc "echo \"\$*\" >>commands; exec $(command -v gcc) \"\$@\""
	gcc -c main.c
	run -1 fpcc ./gcc -s main.o old.o
	says "in old.o:" "old+0x"
	grep -e -Map commands
	run -1 grep -E -e '(^| )-g( |$)' commands
}

@test "each source of a stripped link is told apart, with every linker" {
	echo 'int data;' >data.c
	sed 's/int old/__attribute__((optimize("omit-frame-pointer"))) int asks/' old.c >asks.c
	for linker in "${LINKERS[@]}"; do
		classes_are "asks=compiled hand=assembly" fpcc -fuse-ld="$linker" -O2 -s main.c data.c hand.s old.c asks.c
		[[ $(last_link '[.functions[].source] | sort | join(" ")') == "asks.c hand.s" ]]
	done
}

@test "the static functions of an object have their names in such a link, and can be exempt" {
	sed -i 's/^int puts[^;]*;/& __attribute__((used)) static int own(void) { return puts("") + 1; }/' old.c
	gcc -O2 -c old.c
	run -1 fpcc -s main.c old.o
	says "in old.o:" "symbol = own"
	paste_exemption
	silently fpcc -s main.c old.o
}

@test "a map that the user asks for is the user's" {
	run -0 fpcc -s main.c old.c hand.s -Wl,-Map,own.map
	says "in hand.s:"
	grep -q main own.map
	run -0 fpcc -shared hand.s -Wl,-M
	says "Linker script and memory map" "in hand.s:"
	for option in -M --cref -Map=. -Map=%.map; do
		run -0 fpcc -s main.c old.c hand.s -Wl,$option
		says "in hand.s:"
	done
	printf '*link:\n+ -Map=specs.map\n\n' >specs
	echo -Wl,-Map=config.map >clang.cfg
	fpcc gcc -specs=specs main.c old.c
	fpcc clang --config ./clang.cfg main.c old.c
	[[ -s specs.map && -s config.map ]]
}

@test "our map shows in no recorded command, and TMPDIR may have a percent sign" {
	run -0 fpcc clang -g -grecord-command-line main.c old.c hand.s
	says "in hand.s:"
	run -1 grep -a -e -Map a.out
	mkdir a%2Fb
	TMPDIR=$PWD/a%2Fb run -0 fpcc -s main.c old.c hand.s
	says "warning" "hand+0x4"
}

@test "what a driver adds by itself is its runtime, whatever its name" {
	local own=kit/lib/gcc/any
	mkdir -p $own kit/lib64 vendor
	gcc -c -xc /dev/null -o $own/crtbegin.o
	ar rc kit/lib64/libnew.a old.o
	echo 'INPUT(-lnew)' >kit/lib64/libnew_asneeded.a
	script gcc "exec $(command -v gcc) \"\$@\" $PWD/$own/crtbegin.o -L$PWD/kit/lib64 -lnew_asneeded"
	silently fpcc ./gcc main.c
	cp kit/lib64/libnew.a vendor
	run -1 fpcc ./gcc main.c -Lvendor
	script gcc "exec $(command -v gcc) \"\$@\" -L$PWD/vendor -lnew"
	run -1 fpcc ./gcc main.c
	says "libnew.a(old.o):"
}

@test "the refusal of a system's library names its package and the setting" {
	echo 'int deflateEnd(void *); int main(void) { return deflateEnd(0) == 0; }' >z.c
	run -1 fpcc -O2 z.c -l:libz.a
	says "libz.a is from the package zlib1g-dev" "prebuilt = warning"
}

@test "gdc is a driver, and the refusal of LDC's code names its flag" {
	printf '%s\n' 'extern(C) int puts(const char *);' 'extern(C) int main() { return puts("d") < 0; }' >d.d
	silently fpcc gdc -O2 -fno-druntime d.d
	[[ $(verdict_of main a.out) == framed ]]
	printf 'ldc version 1.30.0\0' >ident
	objcopy --update-section .comment=ident old.o
	run -1 fpcc main.c old.o
	says "LDC compiled it" "--frame-pointer=all"
}

@test "a source exemption ends when it is deleted or no longer matches" {
	printf '[exempt x]\nsource = old.c\nreason = asm\n' >.fpcc.ini
	fpcc -O2 -c old.c
	silently fpcc main.c old.o
	for change in 's/old.c/other.c/' d; do
		sed -i "$change" .fpcc.ini
		run -0 fpcc main.c old.o
		says "warning" "old+0x" "[exempt x], which no longer covers"
	done
}

@test "ld -r does not spread a source exemption over other code" {
	printf '[exempt x]\nsource = e.c\nreason = asm\n' >.fpcc.ini
	sed 's/int old/int exempt/' old.c >e.c
	fpcc -O2 -fPIC -c e.c
	for linker in ld.bfd ld.gold ld.lld; do
		$linker -r e.o old.o -o all.o
		run -1 fpcc main.c all.o
		says "1 of" "old+0x"
	done
}

@test "a tool that fails but names its target is believed, and any other answer is the cause" {
	# shellcheck disable=SC2016
	script odd 'case $1 in -dumpmachine) echo x86_64-linux-gnu.2.28; exit 1;; esac' 'exec gcc "$@"'
	FPCC_CC=./odd silently fpcc -O2 -c old.c
	[[ $(verdict_of old old.o) == framed ]]
	script broken 'echo "usage: broken FILE"; echo "no licence" >&2; exit 1'
	FPCC_CC=./broken run -2 fpcc -c old.c
	says "cannot learn the compiler's target" "no licence"
	script terse 'echo unknown-option; exit 1'
	FPCC_CC=./terse run -2 fpcc -c old.c
	script chatty 'echo "what do you mean?"'
	FPCC_CC=./chatty run -2 fpcc -c old.c
	says "printed no target, but: what do you mean?"
}
