#!/usr/bin/env bats
# What must not switch the check off, and what is left when it cannot be finished.
# shellcheck disable=SC2016 # the scripts expand them

load helpers
load links
load roots

setup() {
	enter_sandbox
	write_program
	printf 'app: old.o main.c\n\tfpcc old.o main.c -o app && echo linked\n' >Makefile
}

@test "a wrapper that is killed while it verifies leaves nothing that is up to date" {
	script slow 'gcc "$@" || exit' 'case "$*" in *-###*) kill -KILL $PPID;; esac'
	FPCC_CC=$PWD/slow run -2 make
	[[ -e app ]]
	run -1 make -q
}

@test "nor does one that is killed while its linker goes on" {
	script slow 'case "$*" in -dump*) exec gcc "$@";; esac' \
		'(while kill -0 $PPID 2>/dev/null; do sleep 0.01; done; gcc "$@"; touch finished) &' 'kill -KILL $PPID' wait
	# The output stays open until the last process of the wrapper's has ended.
	FPCC_CC=$PWD/slow run -2 make
	[[ -e finished && -e app ]]
	run -1 make -q
}

@test "nor does a linker that outlives a signal to the wrapper alone" {
	mkdir late
	# The driver and collect2 stand between this linker and the wrapper.
	script late/ld 'kill -$SIGNAL $(cat wrapper)' 'while kill -0 $(cat wrapper) 2>/dev/null; do sleep 0.01; done' \
		"$(command -v ld) \"\$@\" && touch finished"
	fpcc -c main.c
	for signal in TERM INT HUP; do
		rm -f app finished
		SIGNAL=$signal run ! env --default-signal sh -c 'echo $$ >wrapper; exec fpcc -Blate main.o old.o -o app'
		[[ -e finished && -e app ]]
		run -1 make -q
	done
}

@test "a refusal is logged, and ends as a refusal, though stderr is a closed pipe" {
	FPCC_LOG=log run -0 python3 -c 'import os, subprocess
reader, writer = os.pipe()
os.close(reader)
print(subprocess.run("fpcc -s main.c old.o".split(), stderr=writer).returncode)'
	[[ $output == 1 && $(last_link .status) == fail && ! -e a.out && -z $(ls "$TMPDIR") ]]
}

@test "the log holds no value that shares a list with a flag that was changed" {
	FPCC_LOG=log FPCC_KEEP_SYMBOLS=yes fpcc main.c old.c -DA=secret -Wp,-DB=secret,-fomit-frame-pointer \
		-Wl,--defsym,secret=1,-s
	[[ $(jq -r '.removed[]?' log | xargs) == "-Wp,-fomit-frame-pointer -Wl,-s" ]]
	run -1 grep secret log
}

@test "a static C library without frames gets one line, and a dynamic program none" {
	for link in "gcc -static" "gcc -static-pie -s" "musl-gcc -static" "clang -static -fuse-ld=lld"; do
		# shellcheck disable=SC2086
		run -0 fpcc $link -O2 main.c old.c
		says "warning: a.out: its static C library has no frames" "toolchain = ignore"
		[[ ${#lines[@]} == 1 && $(./a.out) == old ]]
	done
	silently fpcc -O2 -static-libgcc main.c old.c
	silently fpcc musl-gcc -O2 main.c old.c
	ignore_toolchain
	silently fpcc -O2 -static main.c old.c
}

@test "a Linux program that cannot be verified gets one line" {
	echo 'void _start(void) { for (;;); }' >bare.c
	run -0 fpcc -m32 -nostdlib -static bare.c
	says "warning: a.out was not verified: there is no decoder" "unverified = ignore"
	[[ ${#lines[@]} == 1 ]]
	silently fpcc clang -m32 -c bare.c
	echo 'int table[4];' | silently fpcc -xc -shared -nostdlib - -o data.so
	printf '[severity]\nunverified = ignore\n' >.fpcc.ini
	silently fpcc -m32 -nostdlib -static bare.c
}

@test "an output that passes has the time that its linker gave it" {
	script dating 'ld "$@" && touch -d "2031-02-03 04:05:06.789" a.out'
	fpcc -fPIC -c old.c
	FPCC_LD=./dating silently fpld -shared old.o
	[[ $(date -r a.out '+%F %T.%3N') == "2031-02-03 04:05:06.789" ]]
}

@test "a linker script of its own does not take a library or a program out of user space" {
	echo 'SECTIONS { .extra : { *(.extra) } } INSERT AFTER .data;' >extra.ld
	ld -shared --verbose | sed '1,/^====/d; /^====/,$d' >whole.ld
	echo 'int puts(const char *s) { return *s; }' | gcc -O2 -fPIC -xc -c - -o puts.o
	for script in extra.ld whole.ld; do
		run -1 fpcc -shared -nostdlib -T $script old.o
		run -1 fpld -shared -T $script old.o
	done
	run -1 fpcc -static -nostdlib -e puts -T extra.ld old.o puts.o
	echo 'SECTIONS { . = 0x100400; .text : { *(.text*) } }' >firmware.ld
	FPCC_LOG=log silently fpcc -static -nostdlib -Wl,--build-id=none -e puts -T firmware.ld old.o puts.o
	[[ $(last_link .status) == unverified ]]
}

@test "a kernel's define or a bare target does not excuse a Linux program" {
	run -1 fpcc -D__KERNEL__ main.c old.o
	says "1 of" "in old.o:"
	silently fpcc -O2 -D__UBOOT__ main.c old.c
	run -1 fpcc -D__KERNEL__ -nostartfiles -shared old.o
	silently fpcc -O2 -D__KERNEL__ -fPIC -shared -nostdlib old.c -o old.so
	[[ $(verdict_of old old.so) == framed ]]
	gcc -c main.c
	for target in x86_64 x86_64-elf; do
		run -1 fpcc clang --target=$target main.o old.o
		says "in old.o:"
	done
}

@test "a name that is like a probe's does not switch the check off" {
	cp old.o conftest_util.o
	cp main.c flag_check.c
	cp main.c conftest.c
	mkdir -p CMakeFiles/tools
	run -1 fpcc conftest_util.o main.c -o app
	run -1 fpcc flag_check.c old.o -o app
	run -1 fpcc conftest.c old.o -o app
	run -1 fpcc main.c old.o -o conftest2
	run -1 fpcc main.c old.o -o CMakeFiles/tools/app
}

@test "a probe answers as without fpcc, and the log has what its check found" {
	mkdir objs
	script configure '$CC -o objs/autotest main.c old.o'
	export CC=fpcc
	for command in ./configure "sh -e configure" "fpcc main.c old.o -o conftest"; do
		# shellcheck disable=SC2086
		silently $command
		# shellcheck disable=SC2086
		FPCC_LOG=$PWD/log silently $command
		[[ $(last_link '[.probe, .counts.violation, .status] | @tsv' | xargs) == "true 1 fail" ]]
	done
	[[ $(objs/autotest) == old && objs/autotest -nt Makefile ]]
	run -0 fpcheck report log
	run -1 fpcheck --build-log=log objs/autotest
}

@test "a command that only mentions configure is no configure script" {
	printf 'configure: app\n' >>Makefile
	run -2 make configure
	run -1 sh -c 'fpcc main.c old.o || exit; ./configure'
}

@test "a link in which nothing was judged is unverified" {
	assembly g '.byte 0x06; ret' >s.s
	FPCC_LOG=log run -0 fpcc -shared s.s -o s.so
	says "warning: s.so was not verified"
	[[ $(last_link .status) == unverified ]]
	[[ $(fpcheck --format=json s.so | jq -r .files[0].cause) == "$(last_link .cause)" ]]
	printf '[severity]\nunverified = error\n' >.fpcc.ini
	run -1 fpcc -shared s.s -o s.so
	says "s.so was not verified: none of its code could be judged"
}

@test "a full TMPDIR is named as the cause" {
	need_own_mounts
	gcc -c main.c
	for size in 4k 256k; do
		run -2 "${UNSHARE[@]}" sh -c 'mount -t tmpfs -o size=$0 none "$TMPDIR" && PATH=$1 &&
			fpcc -static -s main.o old.o' $size "$PATH"
		says "cannot verify a.out" "$TMPDIR: No space left on device" "TMPDIR"
		[[ a.out -ot main.c ]]
	done
}
