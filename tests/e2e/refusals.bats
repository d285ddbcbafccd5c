#!/usr/bin/env bats
# What a refusal says: its length, its colours, and the exemption that it suggests.

load helpers
load links

setup() {
	enter_sandbox
	write_program
}

# usage: frameless_functions FILE COUNT
frameless_functions() {
	seq "$2" | sed "s/.*/int puts(const char *); int ${1%.c}_&(void) { return puts(\"&\") + 1; }/" >"$1"
	gcc -O2 -fPIC -c "$1"
}

@test "a refusal fits on one screen with all its notes, and the log has the rest" {
	frameless_functions few.c 8
	frameless_functions many.c 60
	for number in {1..30}; do
		objcopy --redefine-sym "old=old$number" old.o "part$number.o"
	done
	assembly hand 'call puts@PLT; ret' >hand.s
	mkdir "$CCACHE_DIR" "$XDG_CACHE_HOME/sccache"
	for inputs in few.o many.o "hand.s few.o" "hand.s many.o $(echo part*.o)"; do
		for sframe in yes no; do
			# shellcheck disable=SC2086
			CARGO_MANIFEST_DIR=. FPCC_SFRAME=$sframe FPCC_LOG=log run -1 fpcc -shared $inputs
			((${#lines[@]} <= 24))
			says "[exempt" "was removed"
		done
	done
	says "more; the log lists them"
	[[ $(last_link '.functions | length') == 91 ]]
}

@test "a very long name is cut short on the screen, but not in the exemption or the log" {
	name=$(printf 'x%.0s' {1..300})
	objcopy --redefine-sym "old=$name" old.o
	FPCC_LOG=log run -1 fpcc -shared old.o
	says "    ${name:0:100}...+0x" "symbol = $name"
	[[ $(last_link '.functions[0].name') == "$name" ]]
}

@test "the exemption names the functions at fault and no more, and fpcheck takes it too" {
	run -1 fpcc main.c old.o -o app
	paste_exemption
	silently fpcc main.c old.o -o app
	run -0 fpcheck app
	run -1 fpcc main.c old.o -o other
	echo 'int newer(void) { return puts("") + 1; }' >>old.c
	gcc -O2 -c old.c
	run -1 fpcc main.c old.o -o app
	says "1 of" "newer+0x"
}

@test "the exemption holds for the name that a library is installed under" {
	run -1 fpcc -shared old.o -o libold.so.1.2
	paste_exemption
	silently fpcc -shared old.o -o libold.so.1.3
	mv libold.so.1.3 libold.so
	run -0 fpcheck libold.so
}

@test "too many functions for the screen are exempted by their archive's member" {
	frameless_functions many.c 60
	ar rc libboth.a many.o old.o
	run -1 fpcc -shared -u many_1 libboth.a
	says "object = libboth.a(many.o)" "--build-log"
	paste_exemption
	silently fpcc -shared -u many_1 libboth.a
	run -1 fpcc -shared -u many_1 -u old libboth.a
}

@test "the exemption takes no frame away from the rest of a source" {
	cat main.c old.c | sed 's/int old(void) {/__attribute__((noipa, optimize("omit-frame-pointer"))) &/' >both.c
	run -1 fpcc -O2 both.c
	paste_exemption
	silently fpcc -O2 both.c
	[[ $(verdict_of main a.out) == framed ]]
}

@test "the exemption works for a stripped Go program" {
	export GOCACHE=${FPCC_SOURCE_CACHE}/go-build GOFLAGS=-buildvcs=false CGO_ENABLED=0
	printf 'module example\n' >go.mod
	mkdir app
	printf 'package main\nfunc hand()\nfunc main() { hand() }\n' >app/main.go
	# shellcheck disable=SC2016
	printf 'TEXT %s(SB),4,$0-0\n\tMOVQ BP, AX\n\tMOVQ $1, BP\n\tMOVQ AX, BP\n\t%s\n' \
		'local<>' RET ·hand 'JMP local<>(SB)' >app/hand_amd64.s
	run -0 fpenv go build -o program ./app
	says "warning" "2 of" "in the program's Go assembly"
	rm program
	printf '[severity]\nassembly = error\n' >.fpcc.ini
	run -1 fpenv go build -ldflags='-s -w' -o program ./app
	says "symbol = main.hand"
	[[ $output != *--build-log* ]]
	paste_exemption
	silently fpenv go build -ldflags='-s -w' -o program ./app
	run -0 fpcheck program
}

on_terminal() {
	run -1 python3 -c 'import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))' \
		env TERM=xterm "$@" </dev/null
}

@test "a refusal is coloured when the compiler's would be, and never under NO_COLOR" {
	unset NO_COLOR
	red=$'\e[1;31merror:\e[0m'
	on_terminal fpcc main.c old.o
	says "$red" $'\e[1;36mnote:'
	for flags in -fdiagnostics-color "-fno-diagnostics-color -fdiagnostics-color=always"; do
		# shellcheck disable=SC2086
		run -1 fpcc $flags main.c old.o
		says "$red"
	done
	paste_exemption
	silently fpcc main.c old.o
	rm .fpcc.ini
	for command in "fpcc -fdiagnostics-color=never" "TERM=dumb fpcc" "NO_COLOR=1 fpcc -fdiagnostics-color"; do
		# shellcheck disable=SC2086
		on_terminal $command main.c old.o
		[[ $output == *"error: a.out"* && $output != *$'\e'* ]]
	done
}
