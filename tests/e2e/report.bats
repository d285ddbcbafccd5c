#!/usr/bin/env bats
# fpcheck report, on logs that the wrappers wrote.

load helpers

setup() {
	enter_sandbox
	write_program
	export FPCC_LOG=$PWD/log
}

@test "what was rewritten, verified, exempted and left unverified" {
	printf '%s\n' '[exempt old]' 'object = old.o' 'reason = none' '[exempt idle]' 'symbol = absent' \
		'reason = none' '[exempt kernel]' 'source = kernel.c' 'reason = none' >.fpcc.ini
	echo 'int kernel;' | tee kernel.c >conftest.c
	fpcc -c kernel.c
	fpcc -c conftest.c
	fpcc -fomit-frame-pointer main.c old.o -o app
	fpcc main.c old.o -o /dev/null
	run -0 fpcheck report log
	says "(and 1 configure-time probes)" "Flags removed: 1 -fomit-frame-pointer" \
		"Links: 1 pass, 1 unverified" "unverified: /dev/null: it is not a regular file" \
		"Functions: 1 framed" "used:" "old: functions accepted: 1" "kernel:" $'never used:\n  idle'
	fpcheck report --format=json - <log | jq -e '.schema == 1 and .statuses.pass == 1 and
		.counts.violation == 0 and (.exemptions | map(select(.used | not).name)) == ["idle"]'
}

@test "a refused link fails the report until it is mended" {
	run -1 fpcc main.c old.o -o $'a\e[2J'
	run -1 fpcheck report log
	says "Links: 1 fail" 'a\x1b[2J: 1 compiled'
	fpcc main.c old.c -o $'a\e[2J'
	run -0 fpcheck report log
	says "Links: 1 pass"
}

@test "long lines of parallel jobs stay whole" {
	flags=$(printf -- '-fomit-frame-pointer %.0s' {1..4000})
	script x86_64-linux-gnu-gcc
	printf '%s\n' "all: $(echo {1..24})" '%:' $'\t'"@fpcc ./x86_64-linux-gnu-gcc $flags -c \$@.c" \
		'Makefile: ;' >Makefile
	make -s -j24 all
	fpcheck report --format=json log | jq -e '.rewritten >= 24 and .removed[] == 4000 * .rewritten'
}

@test "a bad line is named, and the rest is still added up" {
	fpcc main.c old.c
	printf '%s\n' '{"schema":1,"event":"li' '{"schema":2,"event":"link"}' '[]' \
		'{"schema":1,"event":"link","status":"pass","counts":{"framed":-1}}' \
		'{"schema":1,"event":"future"}' >>log
	run -2 fpcheck report log
	says "log:3: not JSON" "log:4: not a line" "log:5:" "log:6: a link's 'counts'" "Links: 1 pass"
	[[ $output != *log:7* ]]
}

@test "no log is no pass" {
	run -2 fpcheck report log
	says "log: No such file"
	touch log
	run -2 fpcheck report log
	says "empty"
	run -2 fpcheck report .
	says "Is a directory"
	run -2 fpcheck report old.o
	says "old.o:1: not JSON"
	run -2 fpcheck report
	says FPCC_LOG
}
