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
	says "Is a directory, and holds no *.fpcc.log file"
	run -2 fpcheck report old.o
	says "old.o:1: not JSON"
	run -2 fpcheck report
	says FPCC_LOG
}

@test "a line that an older wrapper wrote straight after a torn one still counts" {
	FPCC_LOG=whole fpcc main.c old.c
	{ printf '{"schema":1,"event":"li' && tail -n 1 whole; } >log
	run -2 fpcheck report log
	says "log:1: not JSON" "Links: 1 pass"
}

@test "a failed read is not the end of the log" {
	fpcc main.c old.c
	# AddressSanitizer cannot start under a limit on address space, and has one of its own.
	limit='ulimit -v 200000'
	! ldd "$FPCC_BIN/fpcheck" | grep -q asan && ! nm "$FPCC_BIN/fpcheck" | grep -q __asan_init || limit=
	export ASAN_OPTIONS=allocator_may_return_null=1:max_allocation_size_mb=100
	run -2 bash -c "{ cat log; head -c 300000000 /dev/zero; } | ($limit
		fpcheck report -)"
	says "<stdin>: Cannot allocate memory"
}

@test "a static program whose libc has no frames passes if that is ignored, but is not called clean" {
	ignore_toolchain
	fpcc -static main.c old.c -o static
	fpcc main.c old.c -o dynamic
	run -0 fpcheck report log
	says "Links: 2 pass (1 not clean)" "not clean: $PWD/static: stacks break in" "toolchain"
	[[ $output != *dynamic* ]]
	fpcheck report --format=json log | jq -e '.not_clean == 1 and (.links | map(.clean)) == [false, true]'
}

@test "many packages get a row each, worst first" {
	mkdir logs
	printf '.text\nhand: call puts@PLT; ret\n.type hand,@function; .size hand,.-hand\n' >hand.s
	FPCC_LOG=logs/refused_1.fpcc.log run -1 fpcc main.c old.o
	FPCC_LOG=logs/warned_1.fpcc.log run -0 fpcc main.c old.c hand.s
	ignore_toolchain
	FPCC_LOG=logs/static_1.fpcc.log fpcc -static main.c old.c
	FPCC_LOG=logs/clean_1.fpcc.log fpcc main.c old.c
	printf '[exempt old]\nobject = old.o\nreason = it has no source\n' >.fpcc.ini
	FPCC_LOG=logs/exempt_1.fpcc.log fpcc main.c old.o
	run -1 fpcheck report logs
	says fail refused_1 "fail: $PWD/a.out: 1 compiled" warn warned_1 "not clean" static_1 \
		exempt_1 "exempt old:" "it has no source" clean_1 "Packages: 5" "Links: 3 pass"
	run -1 fpcheck report --format=json logs/*
	jq -e '.packages | map(.name) == ["refused_1", "warned_1", "static_1", "exempt_1", "clean_1"] and
		.[0].refused == [env.PWD + "/a.out"] and .[1].statuses.warn == 1 and .[4].verified == 2 and
		.[3].exemptions[0].reason == "it has no source"' <<<"$output"
	echo torn >>logs/clean_1.fpcc.log
	run -2 fpcheck report logs
	says "clean_1: its log is damaged" refused_1
}
