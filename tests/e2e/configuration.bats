#!/usr/bin/env bats
# Modes, layers, exemptions and the log.

load helpers

setup() {
	enter_sandbox
	write_program
}

# A copy of the wrapper whose system files are in prefix/etc/fpcc.
install_in_prefix() {
	mkdir -p prefix/{bin,etc/fpcc/conf.d}
	cp -L "$FPCC_BIN/fpcc" prefix/bin
	PATH=$PWD/prefix/bin:$PATH
}

# usage: set_mode MODE FILE
set_mode() {
	mkdir -p "$(dirname "$2")"
	printf '[fpcc]\nmode = %s\n' "$1" >"$2"
}

@test "warn prints, inject does not verify, and off changes nothing" {
	FPCC_MODE=warn run -0 fpcc main.c old.o
	says "warning" "in old.o:"
	./a.out
	FPCC_MODE=inject silently fpcc -O2 main.c old.o
	[[ $(verdict_of main a.out) == framed ]]
	FPCC_MODE=off silently fpcc -O2 -fomit-frame-pointer main.c old.o
	[[ $(verdict_of main a.out) == violation ]]
}

@test "each layer overrides those before it" {
	install_in_prefix
	touch named.ini
	export FPCC_CONFIG=$PWD/named.ini
	for file in prefix/etc/fpcc/{fpcc,conf.d/a,conf.d/b}.ini "$XDG_CONFIG_HOME/fpcc/fpcc.ini" \
		../.fpcc.ini .fpcc.ini named.ini; do
		set_mode inject "$file"
		silently fpcc main.c old.o
		set_mode enforce "$file"
	done
	run -1 fpcc main.c old.o
	FPCC_MODE=inject silently fpcc main.c old.o
}

@test "a locked system file alone decides" {
	install_in_prefix
	printf '[fpcc]\nlocked = yes\n' >prefix/etc/fpcc/fpcc.ini
	printf '[severity]\ncompiled = ignore\n[exempt old]\nsource = old.c\nreason = r\n' >.fpcc.ini
	FPCC_MODE=off run -1 fpcc main.c old.o
	says "which is locked"
	"$FPCC_BIN/fpcc" -O2 -c old.c
	run -1 fpcc main.c old.o
	cp .fpcc.ini prefix/etc/fpcc/conf.d/local.ini
	silently fpcc main.c old.o
}

@test "a bad configuration stops the wrapper before it touches a file" {
	cp old.o before
	printf '\xef\xbb\xbf[FPCC]\r\n  Mdoe = warn\r\n' >.fpcc.ini
	run -2 fpcc -c old.c
	[[ $output == "fpcc: error: $PWD/.fpcc.ini:2: unknown key 'mdoe'; did you mean 'mode'?" ]]
	rm .fpcc.ini
	FPCC_MODE=loud run -2 fpcc -c old.c
	says "FPCC_MODE: 'loud' is not a value"
	FPCC_CONFIG=absent.ini run -2 fpcc -c old.c
	says "absent.ini: No such file"
	cmp old.o before
}

@test "CRLF, a BOM, indentation and capitals read like a clean file" {
	printf '\xef\xbb\xbf  [Exempt old]\r\n\tOBJECT = old.o\r\n      Reason = r\r\n' >.fpcc.ini
	silently fpcc main.c old.o
}

@test "the printed exemption needs a reason" {
	run -1 fpcc main.c old.o
	grep -A2 '\[exempt' <<<"$output" >.fpcc.ini
	run -2 fpcc main.c old.o
	says ".fpcc.ini:1: [exempt old] needs a reason"
}

@test "symbol, object and output exemptions accept only what they match" {
	for key in 'symbol = ol?' 'object = ./old.o' 'output = a.*'; do
		printf '[exempt a]\n%s\nreason = r\n' "$key" >.fpcc.ini
		silently fpcc main.c old.o
		silently fpcc -s main.c old.o
		printf '[exempt a]\n%sx\nreason = r\n' "$key" >.fpcc.ini
		run -1 fpcc main.c old.o
	done
}

@test "an exempt source is compiled as asked, and its mark leaves no trace in the link" {
	printf '[exempt old]\nsource = old.c\nreason = r\n' >.fpcc.ini
	silently fpcc -O2 -flto main.c old.c
	[[ $(verdict_of old a.out) == violation && $(verdict_of main a.out) == framed ]]
	cp old.o plain.o
	silently fpcc -O2 -fPIC -c old.c main.c
	ar rc libold.a old.o
	for linker in "${LINKERS[@]}"; do
		silently fpcc -fuse-ld="$linker" main.o libold.a -o ours
		gcc -fuse-ld="$linker" main.o plain.o -o theirs
		cmp ours theirs
	done
}

@test "a source's exemption is found from outside its tree" {
	printf '[exempt old]\nsource = ./old.c\nreason = r\n' >.fpcc.ini
	mkdir ../build
	cd ../build
	silently fpcc clang -Werror -O2 -c ../work/old.c
	[[ $(verdict_of old old.o) == violation ]]
	silently fpcc ../work/main.c old.o
}

@test "keep-symbols turns stripping into dropping debug info" {
	for flag in -s -Wl,--strip-all; do
		FPCC_KEEP_SYMBOLS=yes silently fpcc -g $flag main.c old.c
		run -0 readelf -S a.out
		[[ $output == *.symtab* && $output != *.debug_info* ]]
	done
}

@test "the log has a line for each rewrite and link, and counts what is ignored" {
	export FPCC_LOG=$PWD/log
	fpcc -fomit-frame-pointer -c main.c
	jq -e '.event == "rewrite" and .sources == ["main.c"] and .removed == ["-fomit-frame-pointer"]' log
	rm log
	run -1 fpcc -static main.o old.o -o $'a"\n\xff'
	jq -es '.[-1] | .status == "fail" and .classes.compiled == 1 and .classes.toolchain > 100 and
		[.functions[] | .name, .object, .reason] == ["old", "old.o", "call-without-frame"]' log
}

@test "parallel jobs keep their log lines whole" {
	seq 20 | FPCC_LOG=log xargs -P 8 -I{} fpcc -c main.c -o {}.o
	[[ $(jq -r .output log | sort -u | wc -l) == 20 ]]
}

@test "a log that cannot be written costs a warning, not the build" {
	FPCC_LOG=absent/log run -0 fpcc -c main.c
	says "warning: cannot write the log"
	[[ -e main.o ]]
}
