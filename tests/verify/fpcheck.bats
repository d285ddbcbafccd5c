#!/usr/bin/env bats
# fpcheck's options, reports and exit statuses.
# shellcheck source=tests/verify/common.bash
source "$BATS_TEST_DIRNAME/common.bash"

@test "a violation is reported with its function, line and reason" {
	build_broken_app
	run -1 fpcheck app
	[[ ${lines[0]} == "app: fail: "*", 1 violation" ]]
	[[ ${lines[1]} == "  parse+0x4 ("*"parse.c:2): call without a frame" ]]
	((${#lines[@]} == 2))
}

@test "JSON has the documented fields, and lists every function only with --all" {
	build_broken_app
	address=$(nm app | awk '$3 == "parse" { print $1 }')
	run -1 fpcheck scan --format=json app
	jq -e --arg address "$(printf %#x "0x$address")" --arg at "$(printf %#x $((0x$address + 4)))" '
		.schema == 1 and (.files | length) == 1 and (.files[0] |
		.path == "app" and .arch == "x86_64" and .status == "fail" and
		(.counts | keys_unsorted == ["framed", "leaf", "exempt", "violation", "unknown"]) and
		.functions == [{name: "parse", address: $address, size: 17, verdict: "violation",
			reason: "call-without-frame", at: $at}])' <<<"$output"
	[[ $(query '(.functions | length) == (.counts | add)' app) == true ]]
	[[ $(verdict_of app _start) == "exempt entry-point" ]]
	strip app
	[[ $(query '.functions[] | select(.verdict == "violation") | .name' app) == null ]]
}

@test "each member of an archive is a file of its own, in a thin one too" {
	build_broken_app
	cp parse.o a-name-longer-than-sixteen-bytes.o
	echo notes >notes.txt
	mkdir lib
	for letters in rc rcT; do
		rm -f lib/both.a
		ar "$letters" lib/both.a main.o a-name-longer-than-sixteen-bytes.o notes.txt
		run -1 fpcheck --format=json lib/both.a
		[[ $(jq -r '[.files[].status] | join(" ")' <<<"$output") == "pass fail unverified" ]]
		[[ $(jq -r '.files[1].path' <<<"$output") == "lib/both.a("*"a-name-longer-than-sixteen-bytes.o)" ]]
		[[ $(jq -r '.files[1].functions[0] | "\(.section) \(.address) \(.at)"' <<<"$output") == ".text 0x0 0x4" ]]
	done
}

@test "the configuration exempts by symbol and by output" {
	build_broken_app
	printf '[exempt old]\nsymbol = pars?\noutput = other\nreason = test\n' >.fpcc.ini
	run -1 fpcheck app
	cp app other
	run -0 fpcheck other
	[[ $(verdict_of other parse) == "exempt config" ]]
	echo 'nonsense' >.fpcc.ini
	run -2 fpcheck other
	[[ $output == *".fpcc.ini:1"* ]]
}

@test "an error wins over a violation, and the other files are still checked" {
	build_broken_app
	run -2 --separate-stderr fpcheck --format=json missing app main.o
	[[ $(jq -r '[.files[].status] | join(" ")' <<<"$output") == "error fail pass" ]]
	# shellcheck disable=SC2154 # bats sets it
	[[ $stderr == "fpcheck: error: missing: No such file or directory" ]]
}

@test "names from a file stay text" {
	printf '.type "a\033[2J\377\\"b", @function\n"a\033[2J\377\\"b": call *%%rax\n' | as -o $'odd\n.o'
	run -1 fpcheck $'odd\n.o'
	[[ ${lines[0]} == 'odd\x0a.o: fail'* && ${lines[1]} == '  a\x1b[2J\xff"b: '* ]]
	[[ $(query '.functions[0].name' $'odd\n.o') == $'a\033[2J\xef\xbf\xbd"b' ]]
}

@test "C++ names are demangled for people only" {
	echo 'void next(); namespace ns { int step(int n) { next(); return n; } }' | g++ -O2 -xc++ -c - -o step.o
	run -1 fpcheck step.o
	[[ $output == *"ns::step(int)+0x"* ]]
	[[ $(query '.functions[0].name' step.o) == _ZN2ns4stepEi ]]
	run -1 fpcheck explain step.o ns::step
}

@test "a long list is cut short unless --all is given" {
	for i in {1..150}; do echo ".type f$i, @function; f$i: call *%rax; ret"; done | as -o many.o
	run -1 fpcheck many.o
	[[ ${lines[-1]} == "  and 50 more; --all lists every function" ]]
	run -1 fpcheck --all many.o
	((${#lines[@]} == 151))
}

@test "help, version and usage errors" {
	run -0 fpcheck --help
	[[ $output == Usage:*--format*explain* ]]
	run -0 fpcheck --version
	[[ $output =~ ^fpcheck\ [0-9]+\.[0-9]+\.[0-9]+$ ]]
	run -2 fpcheck
	[[ $output == *"no file to check"* ]]
	run -2 fpcheck --format=xml /bin/sh
	[[ $output == *"unknown format 'xml'"* ]]
	run -2 fpcheck --fast /bin/sh
	[[ $output == *"unknown option '--fast'"* ]]
	run -2 fpcheck --format
	[[ $output == *"needs a value"* ]]
}

@test "a report that cannot be written is an error" {
	build_broken_app
	run -2 bash -c 'fpcheck main.o >/dev/full'
	[[ $output == *"cannot write the report"* ]]
}

@test "explain shows the path that was taken, with states and source lines" {
	cat >paths.s <<-'ASM'
		.globl paths; .type paths, @function
		paths:	test %edi, %edi
			jz 1f
			xor %eax, %eax
			ret
		1:	push %rbp
			call abort
		.size paths, . - paths
		.section .note.GNU-stack
	ASM
	gcc -g -shared paths.s -o paths.so
	run -1 fpcheck explain paths.so paths
	[[ ${lines[0]} == "paths+0x8: violation: call without a frame" ]]
	[[ $(grep -o '^  +0x[0-9a-f]*' <<<"$output" | xargs) == "+0x0 +0x2 +0x7 +0x8" ]]
	[[ ${lines[-2]} == *"paths.s:7" ]]
	[[ ${lines[-1]} == *"entry-8 "*"caller's, saved "*"call abort  <-- call without a frame" ]]
}

@test "explain takes addresses and archives, and says when there is no such function" {
	build_broken_app
	run -0 fpcheck explain app main
	[[ ${lines[0]} == "main: framed" && ${lines[-1]} == *"frame record"* ]]
	ar rc both.a main.o parse.o
	run -1 fpcheck explain both.a parse
	[[ ${lines[0]} == "parse.o: parse+0x4: violation"* ]]
	at=$(query '.functions[] | select(.name == "parse") | .at' app)
	strip app
	run -1 fpcheck explain app "$at"
	run -2 fpcheck explain app parse
	[[ $output == *"has no function 'parse'"* ]]
}
