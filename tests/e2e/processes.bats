#!/usr/bin/env bats
# Finding the real tool, and standing in for its process.

load helpers

setup() {
	enter_sandbox
	write_program
}

# usage: shims DIRECTORY NAME...
shims() {
	mkdir "$1"
	for name in "${@:2}"; do
		ln -s "$FPCC_BIN/fpcc" "$1/$name"
	done
}

@test "a missing tool is named" {
	FPCC_CC=absent run -127 fpcc -c main.c
	[[ $output == "fpcc: error: cannot find the real 'absent' on PATH" ]]
	FPCC_CC=./main.c run -127 fpcc -c main.c
	[[ $output == "fpcc: error: cannot run './main.c': Permission denied" ]]
	FPCC_RUSTC=absent run -127 fprustc -V
	shims first gcc-99
	PATH=$PWD/first:$PATH run -127 gcc-99 -c main.c
	says "only wrappers of it"
}

@test "a tool may be a script with no #! line, as it may for a shell" {
	echo 'exec gcc "$@"' >plain-cc
	chmod +x plain-cc
	FPCC_CC=./plain-cc silently fpcc -O2 -c old.c
	FPCC_CC=./plain-cc silently fpcc -O2 main.c old.o
	[[ $(verdict_of old a.out) == framed ]]
}

@test "a shim passes over itself and its copies, also when called by its path" {
	shims first gcc
	mkdir second
	cp -L "$FPCC_BIN/fpcc" second/gcc
	PATH=$PWD/first:$PWD/second:$PWD/first:$PATH FPCC_DEBUG=1 run -0 gcc -c old.c
	[[ $output == "$(command -v gcc) -c old.c ${FRAME_FLAGS[*]}" ]]
	silently first/gcc -O2 main.c old.c
	[[ $(verdict_of old a.out) == framed ]]
}

@test "a shim works on either side of ccache's and distcc's" {
	# distcc turns gcc into its full name.
	shims ours gcc "$(gcc -dumpmachine)-gcc"
	for theirs in /usr/lib/ccache /usr/lib/distcc; do
		[[ -x $theirs/gcc ]]
		for order in "$PWD/ours:$theirs" "$theirs:$PWD/ours"; do
			rm old.o
			PATH=$order:$PATH silently timeout 60 gcc -O2 -c old.c
			[[ $(verdict_of old old.o) == framed ]]
		done
	done
}

@test "a launcher sees the final flags" {
	FPCC_DEBUG=1 run -0 fpcc ccache gcc -c old.c
	[[ $output == *"/ccache gcc -c old.c ${FRAME_FLAGS[*]}" ]]
	FPCC_LAUNCHER=ccache FPCC_CC='gcc -O2' FPCC_DEBUG=1 run -0 fpcc -c old.c
	[[ $output == *"/ccache gcc -O2 -c old.c ${FRAME_FLAGS[*]}" ]]
}

@test "wrappers that call each other are stopped" {
	script again 'exec fpcc "$@"'
	FPCC_CC=./again run -127 timeout 60 fpcc --version
	says "in a loop"
	FPCC_CC=./again run ! timeout 60 fpcc -c main.c
	says "in a loop"
}

@test "a link through two wrappers is verified once" {
	shims ours gcc ld
	PATH=$PWD/ours:$PATH FPCC_LOG=log run -1 fpcc gcc main.c old.o
	[[ $(grep -c 'fpcc: error' <<<"$output") == 1 && $(grep -c '"event":"link"' log) == 1 ]]
}

@test "an ld shim alone judges a compiler's link" {
	shims ours ld
	PATH=$PWD/ours:$PATH run -1 gcc "${FRAME_FLAGS[@]}" -static main.c old.o
	says "a.out: 1 of" "in old.o:"
}

@test "a compile replaces the wrapper's process" {
	# shellcheck disable=SC2016 # the script expands it
	script x86_64-linux-gnu-gcc 'echo $$'
	fpcc ./x86_64-linux-gnu-gcc -c main.c >pid &
	wait $!
	[[ $(<pid) == "$!" ]]
}

@test "descriptors, ignored signals and the exit status pass through a link" {
	script probe-ld 'ls /proc/self/fd; grep -E "^Sig(Blk|Ign)" /proc/self/status; exit 42'
	trap '' HUP
	run -42 ./probe-ld 7<main.c
	expected=$output
	FPCC_LD=./probe-ld run -42 fpld old.o 7<main.c
	[[ $output == "$expected" ]]
}

@test "a link works with its standard descriptors closed" {
	fpcc -static -s main.c old.c <&- >&- 2>&-
	[[ $(./a.out) == old ]]
}

@test "a linker that is killed kills the wrapper the same way" {
	# shellcheck disable=SC2016 # the script expands it
	script dying 'kill -TERM $$'
	FPCC_LD=./dying run -0 python3 -c 'import subprocess; print(subprocess.call(["fpld", "old.o"]))'
	[[ $output == -15 ]]
}

@test "a signal to the wrapper reaches the linker" {
	# shellcheck disable=SC2016 # the script expands it
	script waiting 'trap "exit 7" TERM' 'kill -TERM $PPID' 'for i in $(seq 600); do sleep 0.1; done'
	FPCC_LD=./waiting run -7 fpld old.o
}

@test "it works with no environment" {
	silently env -i "$FPCC_BIN/fpcc" -O2 -c old.c
	[[ $(verdict_of old old.o) == framed ]]
}
