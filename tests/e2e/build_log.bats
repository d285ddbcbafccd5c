#!/usr/bin/env bats
# fpcheck --build-log accepts what the link accepted, and nothing else.

load helpers
load links

setup() {
	enter_sandbox
	write_program
	export FPCC_LOG=$PWD/log
}

@test "a static program passes after it is stripped, renamed and packaged" {
	ignore_toolchain
	silently fpcc -static -O2 -g main.c old.c -o app
	mkdir -p tree/usr/bin
	strip app -o tree/usr/bin/renamed
	objcopy --add-gnu-debuglink=app -R .comment -R .note.gnu.build-id tree/usr/bin/renamed
	tar czf app.tar.gz -C tree .
	for path in app tree/usr/bin/renamed app.tar.gz; do
		run -1 fpcheck $path
		run -0 fpcheck --build-log=log $path
		says "link accepted"
	done
	fpcheck --build-log=log --all --format=json app | jq -e --argjson n "$(last_link .classes.toolchain)" '.files[0] |
		.accepted_by_link == $n and ([.functions[] | select(.reason == "build-log")] | length) == $n'
}

@test "other code under the same name fails, though it differs in one byte" {
	fpcc -static -O2 main.c old.c -o app
	gcc -static -O2 main.c old.c -o app
	run -1 fpcheck --build-log=log app
	sed -i 's/> 0/> 1/' main.c
	gcc -static -O2 "${FRAME_FLAGS[@]}" main.c old.c -o app
	run -1 fpcheck --build-log=log app
}

@test "a warning and an exemption by object are accepted, also for a link that strips" {
	assembly hand 'call puts@PLT; ret' >hand.s
	printf '[exempt old]\nobject = old.o\nreason = it has no source\n' >.fpcc.ini
	for flag in -g -s; do
		run -0 fpcc $flag main.c old.o hand.s
		run -1 fpcheck a.out
		says "exemptions by source or object apply only with --build-log"
		run -0 fpcheck --build-log=log a.out
	done
}

@test "what warn mode let through is not accepted, nor what a later link refused" {
	FPCC_MODE=warn run -0 fpcc main.c old.o
	run -1 fpcheck --build-log=log a.out
	printf '[exempt old]\nobject = old.o\nreason = it has no source\n' >.fpcc.ini
	fpcc main.c old.o
	cp a.out kept
	run -0 fpcheck --build-log=log kept
	rm .fpcc.ini
	run -1 fpcc main.c old.o
	run -1 fpcheck --build-log=log kept
}

@test "the identity of code is the one that logs already hold" {
	assembly hand 'call *%rdi; .fill 20,1,0x90; ret' >hand.s
	gcc -c hand.s
	fpld -e hand -Ttext=0x401000 hand.o
	[[ $(last_link .code) == 1d80d9fc4091e4bd ]]
}

@test "a torn line costs only itself, and a log that cannot be read is an error" {
	printf '{"schema":1,"event":"li' >log
	fpcc -static -O2 main.c old.c
	[[ $(head -n 1 log) == '{"schema":1,"event":"li' ]]
	run -0 fpcheck --build-log=log a.out
	says "warning: log:1: not JSON"
	run -2 fpcheck --build-log=absent a.out
	says "absent: No such file"
	run -1 fpcheck --build-log="$ROOT/tests/compatibility/release/log" a.out
	says "older fpcc"
	run -0 fpcheck --build-log="$ROOT/tests/compatibility/release/log" --build-log=log a.out
}

@test "a line of the log stays below 1 MiB, and says what it left out" {
	name=$(printf 'n%.0s' {1..5000})
	for number in {1..300}; do
		assembly "f$number$name" 'call puts@PLT; ret'
	done >long.s
	run -0 fpcc -shared long.s
	(($(wc -L <log) < 1048576))
	[[ $(last_link '.truncated and (.functions | length) + .functions_left_out == 300') == true ]]
	run -0 fpcheck --build-log=log a.out
}
